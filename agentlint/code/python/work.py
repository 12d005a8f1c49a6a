"""How much work the current entry point has taken. A step is about the cost of evaluating one expression."""

import threading


class Exhausted(Exception):
    """One entry point has taken far more work than any may."""


class _Meter(threading.local):
    steps = 0
    cut_short = False
    """A value was too large to search to its end."""


meter = _Meter()
