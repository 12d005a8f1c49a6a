"""One Managed Agents definition: its agent, its reply schema and its roster."""

from collections.abc import Iterator, Sequence
from typing import Any

from agentlint.model.agents import Agent, Prompt, Scope
from agentlint.model.environments import Environment
from agentlint.model.facts import Reason, Rejected
from agentlint.model.schemas import ReplySchema
from agentlint.model.servers import Server
from agentlint.model.text import Word
from agentlint.platforms.managed_agents.toolsets import Toolsets
from agentlint.platforms.managed_agents.web import check_web_tools
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.platforms.schemas import Pointer, describe_schema
from agentlint.platforms.shapes import check_json_schema, check_shape
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span


def build_agent(
    mcp: ToolCatalog, agent_id: str, name: str, scope: Scope, body: Node, environments: Sequence[Environment] = ()
) -> tuple[Agent, list[object]]:
    """The agent that an API body describes, in the environments that it may run in, and the other facts in the body."""
    toolsets = Toolsets(mcp, scope, name, body, environments)
    system = body["system"]
    texts = [system, system["append"], *(() if system["file"] else [system["text"]])]
    agent = Agent(
        id=agent_id,
        name=name,
        at=body["name"].head,
        platform="Managed Agents",
        scope=scope,
        grants=toolsets.grants(),
        prompts=[Prompt(text.text, text.at) for text in texts if text.text],
        schema=_reply_schema(name, body, toolsets.facts),
    )
    return agent, toolsets.facts


def read_definition(scope: Scope, name: str, body: Node) -> Iterator[object]:
    """The servers of a definition in a file, and what the API would reject."""
    yield from check_shape(body, "managed_agent", "managed-agents.agent-shape", agent=name)
    yield from check_web_tools(name, body)
    for key in ("subagents", "workflows"):
        feature = body["multiagent"][key]
        has_none = feature["inline_agents"]["type"].text == "disabled" and not feature["predefined_agents"].value
        if feature["type"].text == "enabled" and has_none:
            yield Rejected(body["multiagent"].key_at(key), Reason("managed-agents.no-agents", agent=name, key=key))
    servers, used = list(body["mcp_servers"]), {toolset["mcp_server_name"].text for toolset in body["tools"]}
    # The preview API, which cookbooks are written for, accepted a server that no toolset uses.
    is_current = ("multiagent" in body or _is_api_body(body)) and used <= {
        "",
        *(server["name"].text for server in servers),
    }
    for label, url in ((server["name"], server["url"]) for server in servers):
        yield Server(label.text, scope, label.head, url=Word(url.text, url.head))
        if is_current and label.text not in used:
            yield Rejected(label.head, Reason("managed-agents.unused-server", agent=name, server=label.text))


def _is_api_body(body: Node) -> bool:
    """Whether it can be sent as it is, with none of the keys and placeholders that a cookbook's script replaces."""
    templated = any("${" in server["url"].text or "://" not in server["url"].text for server in body["mcp_servers"])
    local_skills = any("skill_id" not in skill for skill in body["skills"])
    return not (
        body.mapping.keys() & {"callable_agents", "output_schema"}
        or body["system"].mapping
        or local_skills
        or templated
    )


def roster(body: Node) -> list[Node]:
    """The references to other agents: paths or ids."""
    multiagent = body["multiagent"]
    entries = [*body["callable_agents"], *multiagent["agents"]]
    for feature in (multiagent["subagents"], multiagent["workflows"]):
        if feature["type"].text != "disabled":
            entries += feature["predefined_agents"]
    references = (entry if entry.text else entry["manifest"] or entry["id"] or entry["path"] for entry in entries)
    return [reference for reference in references if reference.text]


def _reply_schema(name: str, body: Node, facts: list[object]) -> ReplySchema | None:
    node = body["output_schema"]
    if node.value is None:
        return None

    def locate(pointer: Pointer) -> Span:
        if not pointer:
            return body.key_at("output_schema")
        parent, last = node.follow(pointer[:-1]), pointer[-1]
        return parent.key_at(last) if isinstance(last, str) else parent.value[last].head

    nulls: list[Span] = []
    schema = _as_meant(node, nulls, is_type=False)
    facts += (Rejected(at, Reason("managed-agents.bare-null", agent=name)) for at in nulls)
    facts += check_json_schema(node, schema, "managed-agents.invalid-schema", agent=name)
    return describe_schema(schema, locate(()), locate)


def _as_meant(node: Node, nulls: list[Span], *, is_type: bool) -> Any:
    """The schema as data, with a bare `null` in `type` read as the "null" that its author meant. `nulls` gets each."""
    if is_type and node.value is None:
        nulls.append(node.at)
        return "null"
    if isinstance(node.value, dict):
        return {key: _as_meant(value, nulls, is_type=key == "type") for key, value in node.value.items()}
    if isinstance(node.value, list):
        return [_as_meant(item, nulls, is_type=is_type) for item in node]
    return node.value
