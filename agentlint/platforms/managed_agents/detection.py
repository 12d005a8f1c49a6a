"""Telling Managed Agents files from the many others called `agent.yaml`."""

from agentlint.syntax.node import Node


def is_agent_body(document: Node) -> bool:
    """Whether it has something that only a Managed Agents definition has."""
    kinds = [tool["type"].text or tool.text for tool in document["tools"].one_or_many()]
    return (
        any(kind.startswith(("agent_toolset", "mcp_toolset")) for kind in kinds)
        or (_runs_claude(document) and "custom" in kinds)
        or "callable_agents" in document
        or "type" in document["multiagent"]
    )


def is_toolless_agent(document: Node) -> bool:
    """A definition with nothing but a Claude model and a prompt. Only its place can confirm that it is one."""
    known = {"type", "name", "model", "system", "description", "metadata", "skills", "mcp_servers", "output_schema"}
    keys = {key for key, value in document.mapping.items() if value.value != []}
    return _runs_claude(document) and "name" in document and keys <= known


def is_environment(document: Node) -> bool:
    config = document["config"]
    return config["type"].text in ("cloud", "self_hosted") or config["networking"]["type"].text in (
        "limited",
        "unrestricted",
    )


def _runs_claude(document: Node) -> bool:
    return (document["model"].text or document["model"]["id"].text).startswith("claude-")
