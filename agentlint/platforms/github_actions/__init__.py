"""GitHub Actions: workflows, their expressions, and the steps that run an agent."""
