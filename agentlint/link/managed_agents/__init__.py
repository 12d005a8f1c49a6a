"""Links Managed Agents definitions into pipelines."""
