"""Runs a project's own build and tests, before and after the fixes."""
