"""What files and commands hold: secrets, hidden instructions, and outside text that runs as code."""
