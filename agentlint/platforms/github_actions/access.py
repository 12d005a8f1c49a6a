"""The secrets and tokens within an agent step's reach."""

import re
from collections.abc import Iterator, Sequence

from agentlint.knowledge import load
from agentlint.model.ci import Credential, Token, TokenKind, Trigger
from agentlint.platforms.github_actions.expressions import Expression, Reference
from agentlint.platforms.github_actions.invocations import Invocation
from agentlint.platforms.github_actions.values import JOB_TOKEN, references, walk
from agentlint.platforms.github_actions.workflows import JobStep, Output
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

CHECKOUT = "actions/checkout"
_PRINTED = re.compile(r"\b(?:echo|printf) (.{0,500})>(?!>? */dev/null|&)")
_WRITABLE = frozenset({"actions", "contents", "discussions", "issues", "packages", "pull-requests"})


def credentials(invocation: Invocation) -> tuple[Credential, ...]:
    """What the step is given, and what earlier steps put in the environment or on disk. The job's token is none."""
    step, facts = invocation.step, load("github_actions")
    names = [*invocation.action.get("keys", ()), invocation.action.get("token", "")]
    if key_exposed_at(invocation):
        names.append(invocation.action["proxy"]["key"])
    values = [*(step.inputs.get(name) for name in names), step.script, *step.env.values()]
    found = []
    for earlier in step.earlier():
        if earlier.action in facts["logins"]:
            found.append(Credential(earlier.action, earlier.at))
        values += _written_out(earlier)
    secrets = [each for each in references(*values) if each.path[0] == "secrets" and each.dotted not in JOB_TOKEN]
    found[:0] = (Credential(each.path[-1].upper(), each.at) for each in secrets)
    kept = (each for each in found if not re.search(facts["not_credentials"], each.name))
    return tuple({each.name: each for each in reversed(list(kept))}.values())[::-1]


def _written_out(step: JobStep) -> Iterator[Expression]:
    """The variables and expressions that a script prints into a file."""
    printed = " ".join(_PRINTED.findall(step.code))
    yield from (step.env[name] for name in re.findall(r"\$\{?(\w+)", printed) if name in step.env)
    for each in references(step.script) if printed else ():
        if each.path[0] == "secrets" and _PRINTED.search(each.node.source.lines[each.at.line - 1][:2_000]):
            yield each


def key_exposed_at(invocation: Invocation) -> Span | None:
    proxy = invocation.action.get("proxy")
    strategy = invocation.step.input(proxy["input"]) if proxy else None
    return strategy.head if proxy and strategy and strategy.text in proxy["exposing"] else None


def tokens(invocation: Invocation) -> tuple[Token, ...]:
    step, action = invocation.step, invocation.action
    given = action.get("token", "")
    values = [step.env.get(name) for name in load("github_actions")["token_variables"]]
    found = []
    if step.input(given):
        values = [step.inputs[given]]  # The action sets the variables to it.
    elif "app" in action and not step.input(action.get("app_unless", "")).flag:
        found.append(Token(TokenKind.APP, invocation.at, frozenset(action["app"])))
    values += (each for each in references(step.inputs.get("settings"), step.script) if each.dotted in JOB_TOKEN)
    found += _tokens(step, *values)
    for checkout in step.earlier():
        if checkout.action == CHECKOUT and checkout.input("persist-credentials").flag is not False:
            left = _tokens(step, checkout.inputs.get("token") or Reference(checkout.node["uses"], ("github", "token")))
            found += (token._replace(on_disk=True) for token in left)
    return tuple(found)


def _tokens(step: JobStep, *values: Expression | None) -> Iterator[Token]:
    for each in walk(*values):
        if isinstance(each, Reference) and each.dotted in JOB_TOKEN:
            permissions = step.job.permissions
            yield Token(TokenKind.JOB, permissions.head if permissions else each.at, _writes(permissions))
        elif isinstance(each, Reference) and each.path[0] == "secrets":
            yield Token(TokenKind.PERSONAL, each.at, _WRITABLE)
        elif isinstance(each, Output):
            minted = re.search(load("github_actions")["app_token_actions"], each.step.action)
            asked = {name.removeprefix("permission-"): each.step.input(name).text for name in each.step.inputs}
            asked = {scope: level for scope, level in asked.items() if level in ("read", "write")}
            writes = frozenset(scope for scope, level in asked.items() if level == "write") if asked else _WRITABLE
            yield Token(TokenKind.APP, each.at, writes if minted else None)


def _writes(permissions: Node) -> frozenset[str] | None:
    if not permissions:
        return None
    if permissions.text == "write-all":
        return _WRITABLE
    return _WRITABLE.intersection(scope for scope, level in permissions.mapping.items() if level.text == "write")


def fork_checkout(agent: JobStep, triggers: Sequence[Trigger]) -> JobStep | None:
    """The earlier step that checks out a pull request's own code, which may be a fork's."""
    facts = load("github_actions")["forks"]
    events = {trigger.event for trigger in triggers}.intersection(facts["events"])
    for step in agent.earlier() if events else ():
        names = [each.dotted for each in references(step.inputs.get("ref"))]
        if step.action == CHECKOUT and re.search(facts["refs"], " ".join([step.input("ref").text, *names])):
            guarded = re.fullmatch(facts["guarded_versions"], step.node["uses"].text.partition("@")[2])
            if not guarded or step.input("allow-unsafe-pr-checkout").flag or events - {*facts["guarded_events"]}:
                return step
        elif re.search(facts["commands"], step.code):
            return step
    return None
