"""What a person typed, and the paths that depend on it."""

from typing import NamedTuple

from agentlint.code.python import ir
from agentlint.code.python.conditions import NOTHING_KNOWN, Is, Known
from agentlint.code.python.values import Opaque, Value

PROMPTS = ("builtins.input", "click.confirm", "typer.confirm", "rich.prompt.Confirm.ask", "rich.prompt.Prompt.ask")
_RESULTS = tuple(f"{name}()" for name in PROMPTS)


class Answer(NamedTuple):
    """One test of what a person replied to a prompt."""

    prompt: Opaque
    site: ir.Site


def tested(value: Value, site: ir.Site, outcome: bool) -> Known:
    """What is known when a test of the value has this outcome: nothing, unless a person gave the value."""
    if not (isinstance(value, Opaque) and value.name.startswith(_RESULTS)):
        return NOTHING_KNOWN
    prompts = [link for link in value.chain() if link.name in _RESULTS]
    return frozenset(Is(Answer(prompt, site), outcome) for prompt in prompts)


def deciding(known: Known) -> list[Opaque]:
    """The prompts whose answers decide whether a path is taken."""
    return [fact.subject.prompt for fact in known if isinstance(fact, Is) and isinstance(fact.subject, Answer)]
