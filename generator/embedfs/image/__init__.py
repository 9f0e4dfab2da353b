"""Writes and reads images. docs/image-format.md is the specification."""
