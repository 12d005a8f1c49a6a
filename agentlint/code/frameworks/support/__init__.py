"""What framework models share: the analysed program, and the builders of agents, tools and servers."""
