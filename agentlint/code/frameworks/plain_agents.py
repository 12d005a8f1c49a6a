"""Frameworks of which only the agents and their tool lists are modelled: Strands and Agno."""

from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.reading import option
from agentlint.code.frameworks.support.tools import Tools

_PLATFORMS = {"strands": "Strands", "agno": "Agno"}


def read(builder: Builder, tools: Tools) -> None:
    for package, platform in _PLATFORMS.items():
        for call in builder.calls(package, "Agent"):
            agent = builder.agent(call, platform, option(call, "name"), "tools")
            builder.describe(agent, [option(call, "system_prompt"), option(call, "instructions")])
            tools.give(agent, tools.under(call, "tools"))
