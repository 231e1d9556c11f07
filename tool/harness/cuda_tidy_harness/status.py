"""The ways in which the harness ends."""

from enum import IntEnum


class Status(IntEnum):
    RIGHT = 0
    WRONG = 1
    TROUBLE = 2
    # What Automake and Meson take for a skipped test.
    NO_GPU = 77


class Trouble(Exception):
    """The job cannot be done, which says nothing about the program."""
