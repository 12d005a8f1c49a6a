"""Untrusted data: its sources, the guards that it passes and the sinks that it reaches."""
