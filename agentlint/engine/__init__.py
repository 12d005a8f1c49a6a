"""Runs rules over the graph, then groups, suppresses and baselines their findings. It knows no rule by name."""
