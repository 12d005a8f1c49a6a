"""The abstract interpreter: what each statement and expression does to values."""
