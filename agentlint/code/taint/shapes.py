"""What checks say about a piece of untrusted data. Every check is expressed as a JSON Schema."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from agentlint.code import ir
from agentlint.code.caches import remembers
from agentlint.code.engine.conditions import Known, entails, mentioned
from agentlint.code.engine.values import Data, Origin
from agentlint.code.taint.data import EACH, INERT, KEYS, NUMBER, PARSED, STRUCTURED, TOKEN, Step
from agentlint.knowledge import load
from agentlint.knowledge.code import Entry
from agentlint.model.findings import Annotation
from agentlint.model.schemas import ReplySchema
from agentlint.platforms.schemas import describe_schema
from agentlint.syntax.source import Span

_MAX_HOPS = 24
_MAX_FACTS = 24
_NOWHERE = Span("")
_WILDCARD = re.compile(r"\\[SWD]|\[\^|(?<![\\\[])\.[*+{]|[;&`]")


class Kind(Enum):
    SCHEMA = "schema"
    TEST = "test"
    RUNTIME = "runtime"
    """It was compared with something that is only known at run time."""
    LOOKUP = "lookup"
    """It was found in a literal table."""


@dataclass(eq=False, slots=True)
class Shape:
    schema: Any
    """JSON data, with `...` for what could not be read."""
    site: ir.Site
    kind: Kind = Kind.TEST
    places: dict[int, ir.Site] = field(default_factory=dict)
    """Where each dict of the schema is written, by its `id`."""


class Fits(NamedTuple):
    key: tuple[Any, ...]
    shape: Shape


class Tested(NamedTuple):
    """A test that says nothing of a value's shape, but that a guard in the knowledge files may count."""

    key: tuple[Any, ...]
    test: str
    operands: tuple[str, ...]
    """With `{}` for what is not constant."""
    outcome: bool


def tested(subjects: list[Data], test: str, operands: list[str], outcome: bool) -> Known:
    return frozenset(Tested(each.key, test, tuple(operands), outcome) for each in subjects)


@remembers(1 << 12)
def checked(known: Known) -> set[Origin]:
    """The sources of the data that is sure to have passed some check."""
    return {fact.key[0] for fact in known if isinstance(fact, Fits) or (isinstance(fact, Tested) and fact.outcome)}


def simplest(known: Known) -> Known:
    """Without the facts about the most derived data, if there are many of a kind. Forgetting is always safe."""
    for kind in (Fits, Tested) if len(known) > _MAX_FACTS else ():
        sizes = sorted(len(fact.key) for fact in known if type(fact) is kind)
        if len(sizes) > _MAX_FACTS:
            known = frozenset(fact for fact in known if type(fact) is not kind or len(fact.key) < sizes[_MAX_FACTS])
    return known


class Reach(NamedTuple):
    """The part of a schema that applies to a value."""

    schema: Any
    closed: bool
    """No object on the way to it takes fields that it does not list."""


def is_fixed(data: Data, known: Known) -> bool:
    """Whether it can only be a member of a set that the model does not control."""
    return _proved(data, known, lambda reach, _: _is_enum(reach.schema))


def is_list(data: Data, known: Known) -> bool:
    """Whether it is a list, unless it is null."""
    return _proved(
        data, known, lambda reach, _: isinstance(reach.schema, dict) and reach.schema.get("type") in ("array", "null")
    )


def is_tight(data: Data, known: Known) -> bool:
    """Whether it can hold no sentence."""
    return _is_token(data) or _proved(data, known, lambda reach, shape: not _survey(reach, shape).free_text)


def is_plain(data: Data, known: Known) -> bool:
    """Whether it can hold neither a sentence nor a shell's operators."""

    def plain(reach: Reach, shape: Shape) -> bool:
        pattern = reach.schema.get("pattern", "") if isinstance(reach.schema, dict) else ""
        return not _survey(reach, shape).free_text and not _WILDCARD.search(str(pattern))

    return _is_token(data) or _proved(data, known, plain)


def is_vouched(data: Data, known: Known) -> bool:
    """Whether some path compared it with something that only the running program knows, such as who is calling."""
    return any(
        isinstance(fact, Fits) and fact.shape.kind is Kind.RUNTIME and stem(fact.key)[: len(data.key)] == data.key
        for fact in mentioned(known)
    )


def is_validated(data: Data, known: Known) -> bool:
    def validates(reach: Reach, shape: Shape) -> bool:
        if shape.kind is Kind.SCHEMA:
            loose = () if reach.schema is ... else _survey(reach, shape).loose
            return reach.closed and not any(each.problem == "is an open object" for each in loose)
        return shape.kind is not Kind.LOOKUP and not _survey(reach, shape).free_text

    return _is_token(data) or _proved(data, known, validates)


def is_unread(data: Data, known: Known) -> bool:
    """Whether a schema that could not be read covers it."""
    return _proved(data, known, lambda reach, _: reach.schema is ...)


def is_inert(data: Data, known: Known) -> bool:
    """Whether it cannot start a formula."""
    if INERT in data.path or _is_token(data):
        return True
    return _proved(data, known, lambda reach, shape: not _survey(reach, shape).free_text, guard(data, "formula"))


def is_arithmetic(data: Data, known: Known) -> bool:
    """Whether its characters are digits and operators, which can name nothing."""
    return entails(known, guard(data, "arithmetic"))


def guard(data: Data, kind: str) -> Callable[[Any], bool]:
    """A test of a fact: whether it is one of the guards of this kind in `code_guards.yaml`, made on this data."""

    def counts(fact: Tested, spec: Entry) -> bool:
        if fact.test not in spec["tests"] or fact.outcome != spec.get("outcome", True):
            return False
        quantifier = all if fact.outcome else any
        if "operands" in spec and not (
            fact.operands and quantifier(re.match(spec["operands"], e) for e in fact.operands)
        ):
            return False
        return uncased(fact.key) == uncased(data.key)

    return lambda fact: isinstance(fact, Tested) and any(counts(fact, spec) for spec in load("code_guards")[kind])


def has_fixed_host(data: Data, known: Known) -> bool:
    """Whether it is a URL whose start, or whose host as a URL parser gives it, was checked."""

    def checks(fact: Any) -> bool:
        if not isinstance(fact, Fits) or fact.key[: len(data.key)] != data.key or not _is_enum(fact.shape.schema):
            return guard(data, "host")(fact)
        return any(isinstance(step, Step) and step.name.endswith((".hostname", ".netloc")) for step in fact.key)

    return is_fixed(data, known) or entails(known, checks)


def is_select(data: Data, known: Known) -> bool:
    return entails(known, guard(data, "select"))


def uncased(key: tuple[Any, ...]) -> tuple[Any, ...]:
    """The stem, without changes of case either."""
    key = stem(key)
    return uncased(key[:-1]) if isinstance(key[-1], Step) and key[-1].name in ("lower", "upper", "casefold") else key


def of_every_item(known: Known) -> Known:
    """What is known when the facts about one character hold for them all."""
    tests = (fact for fact in known if isinstance(fact, Tested) and fact.test == "arithmetic" and fact.key[-1] == EACH)
    return known.union(fact._replace(key=fact.key[:-1]) for fact in tests)


def has_schema(key: tuple[Any, ...], known: Known) -> bool:
    """Whether some path validated this value, or a part of it."""
    facts = (fact for fact in mentioned(known) if isinstance(fact, Fits))
    return any(fact.shape.kind is Kind.SCHEMA and fact.key[: len(key)] == key for fact in facts)


def member(shape: Shape, name: Any) -> Shape:
    """What the shape says of one field."""
    found = _descend(shape.schema, shape.schema, (name,), True, _MAX_HOPS)
    schema = {"anyOf": [each.schema if each.closed else True for each in found]}
    return Shape(schema, shape.site, shape.kind, shape.places)


def stem(key: tuple[Any, ...]) -> tuple[Any, ...]:
    """The key without the trimming and slicing at its end."""
    while key[-1] == 0 or (isinstance(key[-1], Step) and key[-1].name in ("strip", "lstrip", "rstrip", "slice")):
        key = key[:-1]
    return key


def weakness(data: Data, known: Known, *, closure: bool) -> Annotation | None:
    """The schema that comes nearest to stopping the value: one that is not closed, or one that admits prose."""
    found = []
    for fact in mentioned(known):
        if isinstance(fact, Fits) and fact.shape.kind is Kind.SCHEMA:
            for reach in reaches(data, fact):
                if not reach.closed if closure else _survey(reach, fact.shape).free_text:
                    site = fact.shape.site if closure else fact.shape.places.get(id(reach.schema), fact.shape.site)
                    found.append((-len(fact.key), site.span))
    label = "this schema is not closed" if closure else "this admits a sentence"
    return Annotation(min(found)[1], label) if found else None


def _is_token(data: Data) -> bool:
    return NUMBER in data.path or TOKEN in data.path


def _proved(
    data: Data, known: Known, test: Callable[[Reach, Shape], bool], other: Callable[[Any], bool] = lambda _: False
) -> bool:
    def wanted(fact: Any) -> bool:
        if not isinstance(fact, Fits):
            return other(fact)
        found = list(reaches(data, fact))
        return bool(found) and all(test(reach, fact.shape) for reach in found)

    declared = data.origin.schema
    start = next((index for index, step in enumerate(data.key) if step in (PARSED, STRUCTURED)), None)
    if declared and start and wanted(Fits(data.key[: start + 1], declared)):
        return True
    return entails(known, wanted)


def reaches(data: Data, fact: Fits) -> Iterator[Reach]:
    if data.key[: len(fact.key)] == fact.key:
        root = fact.shape.schema
        yield from _descend(root, root, data.key[len(fact.key) :], True, _MAX_HOPS)


def _descend(root: Any, schema: Any, path: tuple[Any, ...], closed: bool, hops: int) -> Iterator[Reach]:
    if not isinstance(schema, dict) or _is_enum(schema) or not hops:
        yield Reach(schema if hops else True, closed and schema is not True)
    elif isinstance(reference := schema.get("$ref"), str):
        target = root if reference.startswith("#") else ...
        for step in reference.split("/")[1:]:
            target = target.get(step, ...) if isinstance(target, dict) else ...
        yield from _descend(root, target, path, closed, hops - 1)
    elif isinstance(cases := schema.get("anyOf") or schema.get("oneOf"), list) and "properties" not in schema:
        for case in cases[:_MAX_HOPS]:
            yield from _descend(root, case, path, closed, hops // 2)
    elif isinstance(parts := schema.get("allOf"), list) and parts and "properties" not in schema:
        found = [list(_descend(root, part, path, closed, hops // 2)) for part in parts[:_MAX_HOPS]]
        yield from max(found, key=lambda reaches: sum(each.closed + (each.schema is not True) for each in reaches))
    elif not path or schema.get("type") in ("string", "integer", "number", "boolean", "null"):
        yield Reach(schema, closed and PARSED not in path)
    elif isinstance(path[0], Step) and path[0].name != EACH.name and path[0] != KEYS:
        yield Reach(schema, closed)
    elif "items" in schema or schema.get("type") == "array":
        yield from _descend(root, schema.get("items", True), path[1:], closed, hops - 1)
    else:
        others = schema.get("additionalProperties", schema.get("unevaluatedProperties", True))
        for inner in _members(schema, path[0], others):
            yield from _descend(root, inner, path[1:], closed and others is not True and others != {}, hops - 1)


def _members(schema: dict[str, Any], step: Any, others: Any) -> list[Any]:
    listed = schema.get("properties", {})
    if not isinstance(listed, dict):
        return [...]
    if step == KEYS:
        return [others is not False]
    patterned = schema.get("patternProperties")
    unlisted = [others, *(patterned.values() if isinstance(patterned, dict) else ())]
    if isinstance(step, Step):
        return [*listed.values(), *unlisted]
    return [listed[step]] if step in listed else unlisted


def _is_enum(schema: Any) -> bool:
    if isinstance(schema, dict):
        return "enum" in schema or "const" in schema or schema.get("type") in ("null", "boolean")
    return schema is False


def _survey(reach: Reach, shape: Shape) -> ReplySchema:
    schema = reach.schema
    if isinstance(schema, dict) and isinstance(shape.schema, dict):
        schema = {key: shape.schema[key] for key in ("$defs", "definitions") if key in shape.schema} | schema
    return describe_schema(schema, _NOWHERE, lambda _: _NOWHERE)
