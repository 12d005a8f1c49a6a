"""What a hook's code can tell its client, read from the structure of its shell commands and programs."""
