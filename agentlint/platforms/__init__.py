"""One package a platform. Each is pure: a parsed file in, declarations out. None opens a file or words a finding.

A client whose files lie at fixed places needs only a package with a `PLATFORMS` tuple, which the linker finds.
"""
