"""Finds the files that a set names, and applies the rules for leaving out."""
