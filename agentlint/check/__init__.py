"""One run, end to end: opens the workspace, links it, and hands the graph to the engine."""
