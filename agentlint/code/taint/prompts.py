"""The parts of a request that the model reads as a prompt, as opposed to its own turns and tool results."""

from collections.abc import Iterator
from typing import Any

from agentlint.code.engine.conditions import NOTHING_KNOWN, Known
from agentlint.code.engine.values import Data, Map, Opaque, Option, Seq, Value
from agentlint.code.engine.views import constant, options
from agentlint.code.taint.data import is_structured

_OWN_TURNS = ("assistant", "ai", "model", "tool", "function")
_OWN_CLASSES = ("AIMessage()", "ToolMessage()", "ToolResultBlockParam()")
_NOT_PROMPTS = ("tool_result", "tool_use", "tool_confirmation", "call_output", "interrupt")


def message_fields(value: Value) -> dict[Any, Value]:
    """The fields of a message or event, whether it is a dict or one of a library's typed dicts."""
    return value.entries if isinstance(value, Map) else value.kwargs if isinstance(value, Opaque) else {}


def messages(value: Value, given: Known = NOTHING_KNOWN, seen: set[Value] | None = None) -> Iterator[Option]:
    """Each message and content block, then what it holds."""
    seen = set() if seen is None else seen
    for each, more in options(value):
        if each in seen:
            continue
        if isinstance(each, Seq):
            seen.add(each)
            for item in each.items:
                yield from messages(item, given | more, seen)
        else:
            yield (each, given | more)


def prompt_parts(value: Value, given: Known = NOTHING_KNOWN, depth: int = 0) -> Iterator[Option]:
    for each, known in messages(value, given):
        fields = message_fields(each)
        if is_own_turn(each) or str(constant(fields.get("type"))).endswith(_NOT_PROMPTS):
            continue
        if isinstance(each, Data) and isinstance(value, Seq) and not depth and not is_structured(each):
            continue
        inner = [fields[key] for key in ("messages", "content", "text") if key in fields]
        if inner and depth < 4:
            for part in inner:
                yield from prompt_parts(part, known, depth + 1)
        else:
            yield (each, known)


def is_own_turn(message: Value) -> bool:
    role = constant(message_fields(message).get("role"))
    return role in _OWN_TURNS or (isinstance(message, Opaque) and message.name.endswith(_OWN_CLASSES))
