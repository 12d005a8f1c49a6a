"""Which files there are, and their bytes: on disk, in a git revision or in memory. It knows no platform."""
