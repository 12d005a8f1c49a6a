"""Model output: where it comes from, what checks it and where it ends up."""
