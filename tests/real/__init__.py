"""Checks against real services. Each is one command, outside the default test run."""
