"""Which files a repository holds. This is the only part of a check that touches the disk."""
