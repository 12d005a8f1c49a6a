"""One module or package a platform: files in, model out. Parsers give no verdicts."""
