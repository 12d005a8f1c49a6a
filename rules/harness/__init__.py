"""Rules about harness code: what passes between agents, and what model output reaches."""
