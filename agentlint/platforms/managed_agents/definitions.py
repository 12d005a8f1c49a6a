"""One Managed Agents definition: its agent, its reply schema and its roster."""

from collections.abc import Sequence
from typing import Any

from agentlint.loader import Loader
from agentlint.model.agents import Agent, Prompt, Scope
from agentlint.model.environments import Environment
from agentlint.model.facts import Rejected
from agentlint.model.schemas import ReplySchema
from agentlint.platforms.managed_agents.toolsets import Toolsets
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.platforms.schemas import Pointer, describe_schema
from agentlint.platforms.shapes import check_json_schema
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span


def build_agent(
    mcp: ToolCatalog, agent_id: str, name: str, scope: Scope, body: Node, environments: Sequence[Environment] = ()
) -> Agent:
    """The agent that an API body describes, in the environments that it may run in."""
    grants = Toolsets(mcp, scope, name, body, environments).grants()
    system = body["system"]
    texts = [system, system["append"], *(() if system["file"] else [system["text"]])]
    return Agent(
        id=agent_id,
        name=name,
        at=body["name"].head,
        platform="Managed Agents",
        scope=scope,
        grants=grants,
        prompts=[Prompt(text.text, text.at) for text in texts if text.text],
        schema=_reply_schema(mcp.loader, name, body),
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


def _reply_schema(loader: Loader, name: str, body: Node) -> ReplySchema | None:
    node = body["output_schema"]
    if node.value is None:
        return None

    def locate(pointer: Pointer) -> Span:
        if not pointer:
            return body.key_at("output_schema")
        parent, last = node.follow(pointer[:-1]), pointer[-1]
        return parent.key_at(last) if isinstance(last, str) else parent.value[last].head

    schema = _as_meant(loader, name, node, is_type=False)
    check_json_schema(loader, node, schema, f"The `output_schema` of `{name}` is not valid JSON Schema.")
    return describe_schema(schema, locate(()), locate)


def _as_meant(loader: Loader, name: str, node: Node, *, is_type: bool) -> Any:
    """The schema as data, with a bare `null` in `type` read as the "null" that its author meant."""
    if is_type and node.value is None:
        problem = f"YAML reads this `null` as no value, so the `output_schema` of `{name}` is not valid JSON Schema."
        loader.model.add(Rejected(node.at, problem, 'Quote it: `"null"`.', minor=True))
        return "null"
    if isinstance(node.value, dict):
        return {key: _as_meant(loader, name, value, is_type=key == "type") for key, value in node.value.items()}
    if isinstance(node.value, list):
        return [_as_meant(loader, name, item, is_type=is_type) for item in node]
    return node.value
