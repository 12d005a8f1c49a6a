"""What installing a plugin, or opening a repository with an agent, would grant."""
