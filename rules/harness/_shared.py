from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from agentlint.api import Annotation, Confidence, Graph
from agentlint.model.code import Crossing, Send
from agentlint.model.wording import joined

T = TypeVar("T")


def distinct(facts: Iterable[T], key: Callable[[T], Hashable]) -> Iterator[T]:
    """The first of each key. One line of code gives a fact for each way that it is reached."""
    seen = set()
    for fact in facts:
        if key(fact) not in seen:
            seen.add(key(fact))
            yield fact


def handoffs(graph: Graph, faulty: Callable[[Send], object]) -> Iterator[Send]:
    return distinct((send for send in graph.facts(Send) if send.handoff and faulty(send)), lambda send: send.at)


def names(crossings: Iterable[Crossing], whole: str = "model output") -> str:
    """Such as "`order` and `note`"."""
    return joined(list(dict.fromkeys(f"`{each.name}`" if each.name else whole for each in crossings)))


def causes(crossings: Iterable[Crossing]) -> tuple[Annotation, ...]:
    return tuple(dict.fromkeys(each.cause for each in crossings if each.cause))


def confidence(crossings: Iterable[Crossing]) -> Confidence:
    return Confidence.HIGH if any(each.certain for each in crossings) else Confidence.MEDIUM
