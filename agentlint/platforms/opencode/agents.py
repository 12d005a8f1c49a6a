"""opencode's agents: the built-in ones, those of its config and those in Markdown files."""

import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.model.agents import Agent, Scope
from agentlint.model.store import Model
from agentlint.model.text import Document
from agentlint.platforms.clients.files import Definition, Settings, layers
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.project import approvals, conversation, subagent
from agentlint.platforms.clients.settings import NO_SETTINGS, merged
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.platforms.opencode.permissions import policy
from agentlint.platforms.opencode.traps import ineffective, mistakes
from agentlint.syntax.frontmatter import parse_markdown
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source


def read(source: Source, scope: Scope) -> Iterator[object]:
    markdown = parse_markdown(source, fence_ends_anywhere=False)
    if markdown.error:
        raise markdown.error
    fields = markdown.fields
    name = fields["name"].text or re.sub(r"^.*?opencode/(agent|mode)s?/|\.md$", "", source.path)
    rejected = list(mistakes(fields))
    yield from (Document(fields), *rejected)
    if not rejected:
        yield Definition(name, markdown.name_at, fields, markdown.body)


def resolve(scope: Scope, declarations: Model, catalog: ToolCatalog) -> Iterator[object]:
    files = [*layers(declarations.all(Settings)), *layers(declarations.all(Settings), "inner")]
    config = merged(files)
    definitions = _definitions(config, declarations.all(Definition))
    shared = Granter(policy(config, "general", NO_SETTINGS), catalog, scope)
    shared.refuse_excess(len(definitions))
    main = config["default_agent"].text or "build"
    found = [*approvals(shared), *ineffective(config, "the config", shared)]
    for name, definition in definitions.items():
        granter = Granter(policy(config, name, definition.fields), catalog, scope)
        granter.refuse_excess(0)
        found += (*approvals(granter), *ineffective(definition.fields, name, granter))
        if name != main or not files:
            found.append(_agent(definition, granter))
    own = definitions[main].fields if main in definitions else None
    yield from conversation(Granter(policy(config, main, own), catalog, scope), files, found)


def _agent(definition: Definition, granter: Granter) -> Agent:
    name, at, fields, _ = definition
    agent = subagent(definition, granter.scope, granter.everything(at))
    mode = fields["mode"].text or load("opencode")["agents"].get(name, {}).get("mode")
    agent.main_thread = mode == "primary" or bool(re.search(r"\.opencode/modes?/", at.path))
    return agent


def _definitions(config: Node, in_files: list[Definition]) -> dict[str, Definition]:
    """A file adds to the config's entry of the same name."""
    entries = merged([config["agent"], config["mode"]])
    found = {name: Definition(name, entries.key_at(name), e, e["prompt"]) for name, e in entries.mapping.items()}
    found |= {each.name: each._replace(fields=merged([entries[each.name], each.fields])) for each in in_files}
    return {name: each for name, each in found.items() if each.fields["disable"].value is not True}
