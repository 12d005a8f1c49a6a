"""From files to IR: which ones matter, how they import each other, and what they say."""
