"""Wraps images for the linker, and writes the sources that give access to them."""
