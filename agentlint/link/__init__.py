"""Resolves references between files, and turns their declarations into agents with effective grants."""
