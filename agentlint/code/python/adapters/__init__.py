"""Agents, tools and MCP servers that are defined in Python, as nodes of the graph: one module a framework."""

from agentlint.code.python.adapters import (
    adk,
    claude_sdk,
    crewai,
    langchain,
    langgraph,
    managed_agents,
    mcp_clients,
    mcp_servers,
    messages,
    openai_agents,
    pydantic_ai,
    resumes,
)
from agentlint.code.python.adapters.servers import Servers
from agentlint.code.python.adapters.team import Team
from agentlint.code.python.adapters.tools import Tools
from agentlint.code.python.program import Program

# Workflows come last, since their nodes may be the agents of any framework.
_ADAPTERS = (claude_sdk, managed_agents, messages, openai_agents, langchain, crewai, pydantic_ai, adk, langgraph)
_TOOL_READERS = (
    mcp_clients.read_tool,
    openai_agents.read_tool,
    langchain.read_tool,
    crewai.read_tool,
    adk.read_tool,
    pydantic_ai.read_tool,
)


def adapt(program: Program) -> None:
    team = Team(program)
    tools = Tools(team, Servers(team, mcp_servers.read(team)), _TOOL_READERS)
    for adapter in _ADAPTERS:
        adapter.read(team, tools)
    resumes.read(team, tools)
    team.connect()
