"""The suites: harness.py says how to write one."""
