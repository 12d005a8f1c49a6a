"""Analysis of shell commands and scripts."""
