"""GitHub's agentic workflows: Markdown files whose frontmatter is compiled into a workflow."""

import re
from collections.abc import Iterator, Sequence

from agentlint.knowledge import load
from agentlint.model.grants import Approval, Capability, Grant
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.policy import MCP, Action, Policy, Rule, mcp_pattern, prefix_pattern, written
from agentlint.platforms.clients.settings import merged
from agentlint.platforms.github_actions.arguments import Flags
from agentlint.platforms.github_actions.checkout import Checkout, unattended
from agentlint.platforms.github_actions.expressions import Literal, parse_condition, parse_value
from agentlint.platforms.github_actions.invocations import Invocation
from agentlint.platforms.github_actions.workflows import Event, Job, JobStep, read_events
from agentlint.syntax.frontmatter import Markdown
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_UNLISTED = "Assumed that it has every command without its sandbox too, as `tools.bash` does not say."
_STRICT = "Assumed that it was compiled without strict mode, which refuses an open network unless `strict` is false."


def events(fields: Node) -> list[Event]:
    """`on` also holds settings, commands, and schedules in plain words."""
    on, facts = fields["on"], load("github_actions")
    found: dict[str, Event] = {}
    for event in read_events(on):
        if event.name in ("command", "slash_command") or event.name.startswith("/"):
            listed = [each.text for each in event.filters["events"].one_or_many() if each.text != "*"]
            names = [name.replace("pull_request_comment", "issue_comment") for name in listed]
            found |= {name: Event(name, event.at, on[""]) for name in names or facts["agentic"]["command_events"]}
        elif event.name in facts["events"] or event.name in facts["agentic"]["other_events"]:
            found[event.name] = event
        elif not on.mapping:
            first = event.name.split()[0] if event.name.strip() else ""
            name = next((each for each in (first, f"{first}s") if each in facts["events"]), "schedule")
            found[name] = event._replace(name=name)
    return list(found.values())


def read_agent(markdown: Markdown, name: str) -> Invocation:
    """The agent as a step of one job. Its check of the actor is written as an action's would be."""
    fields = markdown.fields
    on = fields.keys["on"]
    roles = (fields["on"]["roles"] or fields["roles"]).one_or_many()
    opened = [Literal(each, "*") for each in roles if each.text in load("github_actions")["agentic"]["open_roles"]]
    variables = merged([fields["env"], fields["engine"]["env"]]).mapping
    # The engine's own key is withheld from the agent.
    env = {k: parse_value(v) for k, v in variables.items() if not re.search(load("github_actions")["model_keys"], k)}
    job = Job(name, fields["permissions"], fields["environment"] or fields["on"]["manual-approval"], [])
    step = JobStep(fields, job, parse_condition(fields["if"]), {"roles": opened[0]} if opened else {}, env)
    job.steps.append(step)
    action = {"check": {"users": "roles"}}
    return Invocation(step, "copilot", on, Flags("copilot"), action, prompts=[markdown.body], reads_thread=True)


def unconfined_at(fields: Node) -> Span | None:
    """The setting that removes the firewall or opens it to every host."""
    switches = (fields["sandbox"], fields["sandbox"]["agent"], fields["network"]["firewall"])
    off = [each for each in switches if each.value is False]
    return next(
        (each.at for each in (*off, *(host for host in fields["network"]["allowed"] if host.text == "*"))), None
    )


def posts_at(fields: Node) -> Span | None:
    outputs = fields["safe-outputs"]
    return next(
        (outputs.key_at(key) for key in load("github_actions")["agentic"]["posting_outputs"] if key in outputs), None
    )


def grants(invocation: Invocation, imports: Sequence[Node], checkout: Checkout) -> list[Grant]:
    """`imports` is the frontmatter of the files that it imports, whose tools are added to its own."""
    fields, catalog, scope = invocation.step.node, checkout.catalog, checkout.scope
    layers = [*imports, fields]
    tools, servers = (merged([layer[key] for layer in layers]) for key in ("tools", "mcp-servers"))
    opened = unconfined_at(fields)
    rules = [Rule("*", Action.DENY), Rule("read", Action.ALLOW), *_shell_rules(layers, opened)]
    if tools["edit"].value is not False:
        rules.append(Rule("edit", Action.ALLOW))
    web = (key for key in ("web-fetch", "playwright") if key in tools and tools[key].value is not False)
    rules += (Rule("web", Action.ALLOW, Approval(tools.key_at(key), key)) for key in web)
    for name, server in servers.mapping.items():
        allowed = [(each.at, each.text) for each in server["allowed"]] or [(servers.key_at(name), "*")]
        rules += (Rule(MCP, Action.ALLOW, Approval(at, tool), mcp_pattern(name, tool)) for at, tool in allowed)
    found = unattended(Granter(Policy("copilot", rules), catalog, scope).everything(invocation.at), invocation)
    if not opened:
        found = [each if each.server else _firewalled(each) for each in found]
    elif fields["strict"].value is not False:
        found = [each._replace(assumed=each.assumed or _STRICT) for each in found]
    if tools["github"].value is not False:
        github = catalog.grants(
            scope, "github", "*", tools.key_at("github") if "github" in tools else invocation.at, unattended=True
        )
        found += [grant.without(Capability.WRITE, Capability.EGRESS, limits=("read-only",)) for grant in github]
    return found


def _firewalled(grant: Grant) -> Grant:
    sends = Capability.EGRESS in grant.capabilities
    return grant.without(Capability.EGRESS, limits=grant.limits or ("firewall",)) if sends else grant


def _shell_rules(layers: Sequence[Node], opened: Span | None) -> Iterator[Rule]:
    lists = [layer["tools"] for layer in layers if "bash" in layer["tools"]]
    if not lists:
        doubt = _UNLISTED if layers[-1]["sandbox"]["agent"].value is False else None
        yield Rule("execute", Action.ALLOW, Approval(opened, "") if opened else None, assumed=doubt)
    for tools in lists:
        if tools["bash"].value is True:
            yield Rule("execute", Action.ALLOW, written(tools["bash"]))
        for entry in tools["bash"]:
            command = re.sub(r"[: ]?\*$", "", entry.text)
            yield Rule("execute", Action.ALLOW, written(entry), prefix_pattern(command) if command else "*")
