"""Code and servers that come from elsewhere."""
