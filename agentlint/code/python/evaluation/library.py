"""Functions of the standard library, and of validators, whose results are worked out rather than left opaque."""

from collections.abc import Callable
from dataclasses import replace

from agentlint.code.python.choices import data_in, merge, one_of, picked_by
from agentlint.code.python.evaluation import concurrency, containers, members, strings, truth
from agentlint.code.python.machine import Arguments, Machine
from agentlint.code.python.taint import gates, validators
from agentlint.code.python.taint.data import (
    ESCAPED,
    NUMBER,
    QUOTED,
    TOKEN,
    Step,
    concatenate,
    digest,
    direct,
    transform,
)
from agentlint.code.python.taint.schemas import last_name
from agentlint.code.python.values import (
    Const,
    Data,
    Function,
    Instance,
    Map,
    Opaque,
    Option,
    Seq,
    Unknown,
    Value,
    alternatives,
    constant,
    wording,
)

Handler = Callable[[Machine, Arguments, Value], Value | None]
"""Takes the first argument apart from the others. None leaves the call opaque."""
_HANDLERS: dict[str, Handler] = {}
_REGEX = ("match", "fullmatch", "search", "findall", "finditer", "split", "sub", "subn")
_VALIDATES = ("validate", "is_valid", "iter_errors")


def _handles(*names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _HANDLERS.update({name if "." in name else f"builtins.{name}": handler for name in names})
        return handler

    return register


def call_library(m: Machine, callee: Opaque, arguments: Arguments) -> Value | None:
    name, site = callee.name, arguments.site
    if name in ("builtins.list", "builtins.set", "collections.deque") and not arguments.args:
        return Seq(site, [], born=m.branch)
    if name in ("builtins.dict", "collections.OrderedDict", "collections.defaultdict"):
        table = Map(site, {})
        for source in arguments.args[name.endswith("defaultdict") :]:
            containers.update(m, table, source)
        containers.update(m, table, keywords(m, arguments))
        return table
    if name in ("sys.exit", "builtins.exit", "builtins.quit", "os._exit"):
        m.throw(("SystemExit",))
        m.alive = False
        return Unknown(site, "?")
    first = next(iter(arguments.values), None)
    if first and name in _HANDLERS:
        return _HANDLERS[name](m, arguments, first)
    return _of_validator(m, callee, arguments) or _of_object(m, callee, arguments)


def keywords(m: Machine, arguments: Arguments) -> Map:
    table = containers.new_map(m, arguments.site, ((k, v) for k, v in arguments.kwargs.items() if k != "**"))
    if "**" in arguments.kwargs:
        containers.update(m, table, arguments.kwargs["**"])
    return table


def _of_validator(m: Machine, callee: Opaque, arguments: Arguments) -> Value | None:
    site, owner, method = arguments.site, callee.parent, callee.name.rpartition(".")[2]
    subject = arguments.get(0, "instance") or arguments.get(0, "data")
    if callee.name.startswith("agentlint.") and method == "verify_output":
        return validators.verify_output(m, arguments)
    if not subject or not owner:
        return None
    if callee.name.startswith("jsonschema") and method in _VALIDATES:
        schema = owner.argument("schema", 0) if owner.name.endswith("()") else arguments.get(1, "schema")
        return validators.validate_with_schema(m, site, subject, schema, method) if schema else None
    if callee.name == "fastjsonschema.compile()" and callee.args:
        return validators.validate_with_schema(m, site, subject, callee.args[0], "validate")
    if callee.name == "fastjsonschema.validate" and len(arguments.args) > 1:
        return validators.validate_with_schema(m, site, arguments.args[1], subject, "validate")
    kind = owner.args[0] if last_name(owner) == "TypeAdapter" and owner.args else None
    if callee.name.startswith("msgspec."):
        kind = arguments.get(1, "type")
    if kind and method in ("validate_json", "decode"):
        subject = validators.parse(site, subject) or subject
    return validators.validate_with_type(m, site, subject, kind) if kind and direct(subject) else None


def _of_object(m: Machine, callee: Opaque, arguments: Arguments) -> Value | None:
    site, owner, method = arguments.site, callee.parent, callee.name.rpartition(".")[2]
    if owner is None:
        return None
    if owner.name == validators.MATCH and owner.held:
        step = Step(method, tuple(map(constant, arguments.args)))
        return transform(owner.held, step, site) if method.startswith("group") else Unknown(site, "?")
    if owner.name == "re" and method in _REGEX and arguments.values:
        return validators.regex(m, site, method, arguments.values[0], arguments.values[1:])
    if owner.name == "re.compile()" and method in _REGEX and owner.args:
        return validators.regex(m, site, method, owner.args[0], arguments.values)
    if owner.name == "json.JSONDecoder()" and arguments.args and (parsed := validators.parse(site, arguments.args[0])):
        return Seq(site, [parsed, Unknown(site, "?")], "tuple") if method == "raw_decode" else parsed
    if (
        owner.name in ("string.Template()", "jinja2.Template()")
        and owner.args
        and "{%" not in str(constant(owner.args[0]))
    ):
        return strings.render(m, owner.args[0], arguments, jinja=method == "render")
    if method in ("find", "index", "count") and arguments.args:
        gates.note_quote_check(m, site, direct(arguments.args[0]), owner)
    return concurrency.schedule(m, owner, method, arguments)


@_handles("asyncio.run", "asyncio.create_task", "asyncio.ensure_future", "asyncio.wait_for", "asyncio.shield")
@_handles("asyncio.as_completed", "concurrent.futures.as_completed", "types.MappingProxyType", "copy.deepcopy")
@_handles("iter", "aiter", "textwrap.dedent", "inspect.cleandoc", "staticmethod", "tqdm.tqdm")
@_handles("contextlib.closing", "contextlib.aclosing", "contextlib.nullcontext")
def _unchanged(m: Machine, arguments: Arguments, first: Value) -> Value:
    return first


@_handles("typing.cast", "unicodedata.normalize")
def _last(m: Machine, arguments: Arguments, first: Value) -> Value:
    return arguments.values[-1]


@_handles("str", "repr", "format", "json.dumps", "yaml.dump", "yaml.safe_dump", "pprint.pformat", "orjson.dumps")
def _as_text(m: Machine, arguments: Arguments, first: Value) -> Value:
    if isinstance(first, Seq | Map | Instance):
        return concatenate(arguments.site, [Const(arguments.site, "["), first])
    return concatenate(arguments.site, [first]) if isinstance(first, Const) else first


@_handles("json.loads", "ast.literal_eval", "yaml.safe_load", "yaml.load", "orjson.loads", "json5.loads")
@_handles("json_repair.loads", "tomllib.loads", "xml.etree.ElementTree.fromstring", "pydantic_core.from_json")
def _parse(m: Machine, arguments: Arguments, first: Value) -> Value | None:
    m.fallible += 1
    return validators.parse(arguments.site, first)


def _transforms(step: Step, *names: str) -> None:
    def handler(m: Machine, arguments: Arguments, first: Value) -> Value | None:
        return transform(first, step, arguments.site) if data_in(first) else None

    _handles(*names)(handler)


_transforms(ESCAPED, "html.escape", "xml.sax.saxutils.escape", "xml.sax.saxutils.quoteattr", "markupsafe.escape")
_transforms(QUOTED, "shlex.quote", "shlex.join")
_transforms(NUMBER, "int", "float", "round", "decimal.Decimal", "uuid.UUID", "datetime.date.fromisoformat")
_transforms(TOKEN, "base64.b64encode", "urllib.parse.quote", "urllib.parse.quote_plus", "hashlib.sha256")
_transforms(Step("rewrapped"), "textwrap.shorten", "textwrap.indent", "textwrap.fill", "base64.b64decode", "compile")


@_handles("shlex.split")
def _words(m: Machine, arguments: Arguments, first: Value) -> Value | None:
    return digest(first, Step("split", ()), arguments.site) if direct(first) else None


@_handles("len")
def _length(m: Machine, arguments: Arguments, first: Value) -> Value:
    """All that is kept of a length is whether it is zero, and what each case proves."""
    site = arguments.site
    if not all(isinstance(each, Seq) for each in alternatives(first)) or not m.seen:
        return Unknown(site, "?")
    some, none = truth.split(m, first)
    sizes = [Option(Unknown(site, truth.POSITIVE), given) for _, given in some]
    return merge(site, sizes + [Option(Const(site, 0), given) for _, given in none])


@_handles("hash", "id", "type", "hasattr", "callable", "sum", "abs", "range")
def _measure(m: Machine, arguments: Arguments, first: Value) -> Value:
    return Unknown(arguments.site, "?")


@_handles("bool")
def _bool(m: Machine, arguments: Arguments, first: Value) -> Value:
    return truth.negate(m, arguments.site, truth.negate(m, arguments.site, first))


@_handles("isinstance")
def _isinstance(m: Machine, arguments: Arguments, first: Value) -> Value:
    return truth.is_instance(m, arguments.site, first, arguments.values[-1])


@_handles("all")
def _all(m: Machine, arguments: Arguments, first: Value) -> Value:
    return truth.quantify(m, arguments.site, first, every=True)


@_handles("any")
def _any(m: Machine, arguments: Arguments, first: Value) -> Value:
    return truth.quantify(m, arguments.site, first, every=False)


@_handles("list", "tuple", "set", "frozenset", "sorted", "reversed", "collections.deque")
def _collect(m: Machine, arguments: Arguments, first: Value) -> Value:
    def collect(value: Value) -> Value:
        if isinstance(value, Opaque | Data):
            return value
        if isinstance(value, Const) and isinstance(value.value, str):
            return Seq(arguments.site, [Const(value.site, each) for each in sorted(set(value.value))], exact=False)
        frozen = isinstance(value, Seq) and value.kind == "tuple" and not value.items
        return containers.copy_of(m, value, arguments.site, "tuple" if frozen else "list")

    return m.fork(first, collect)


@_handles("next", "anext", "min", "max", "random.choice", "jsonschema.exceptions.best_match")
def _one(m: Machine, arguments: Arguments, first: Value) -> Value:
    site, others = arguments.site, list(arguments.args[1:])

    def one(value: Value) -> Value:
        items, exact = containers.items_of(m, value, site)
        return one_of(site, items if items and exact else [*items, *others] or [Const(site, None)])

    return m.fork(first, one)


@_handles("enumerate")
def _enumerate(m: Machine, arguments: Arguments, first: Value) -> Value:
    items, exact = containers.items_of(m, first, site := arguments.site)
    return Seq(site, [Seq(site, [Unknown(site, "?"), each], "tuple") for each in items], exact=exact)


@_handles("zip")
def _zip(m: Machine, arguments: Arguments, first: Value) -> Value:
    site = arguments.site
    columns = [containers.items_of(m, each, site) for each in arguments.args]
    if all(exact for _, exact in columns):
        return Seq(site, [Seq(site, [*row], "tuple") for row in zip(*(items for items, _ in columns), strict=False)])
    return Seq(site, [Seq(site, [one_of(site, items) for items, _ in columns], "tuple")], exact=False)


@_handles("map")
def _map(m: Machine, arguments: Arguments, first: Value) -> Value:
    return concurrency.mapped(m, arguments.site, first, arguments.values[-1])


@_handles("filter")
def _filter(m: Machine, arguments: Arguments, first: Value) -> Value:
    site, kept = arguments.site, []
    for item in containers.items_of(m, arguments.values[-1], site)[0]:
        test = item if isinstance(first, Const) else m.call(first, Arguments(site, [item]))
        kept += [merge(site, [Option(item, given)]) for _, given in truth.split(m, test)[0]]
    return Seq(site, kept, exact=False)


@_handles("getattr")
def _getattr(m: Machine, arguments: Arguments, first: Value) -> Value:
    name, site = arguments.get(1), arguments.site
    if isinstance(constant(name), str):
        return m.attribute(first, constant(name), site)
    if isinstance(first, Instance) and name and data_in(name):
        prefix = wording(name).partition("{}")[0]
        names = [each for owner in first.cls.lineage for each in owner.attributes if each.startswith(prefix)]
        methods = {each[len(prefix) :]: m.attribute(first, each, site) for each in names if not each.startswith("__")}
        return gates.look_up(m, site, Map(site, methods, literal=False), data_in(name)[0], None)
    return Unknown(site, "?getattr()", inputs=picked_by(name) if name else ())


@_handles("setattr", "builtins.object.__setattr__")
def _setattr(m: Machine, arguments: Arguments, first: Value) -> Value | None:
    name, value = constant(arguments.get(1)), arguments.get(2)
    if not (isinstance(first, Instance) and isinstance(name, str) and value):
        return None
    members.set_attribute(m, first, name, value)
    return Const(arguments.site, None)


@_handles("functools.partial")
def _partial(m: Machine, arguments: Arguments, first: Value) -> Value | None:
    if not isinstance(first, Function):
        return None
    return replace(first, bound=(*first.bound, *arguments.args[1:]), preset=first.preset | arguments.kwargs)


@_handles("asyncio.to_thread", "anyio.to_thread.run_sync", "anyio.run")
def _defer(m: Machine, arguments: Arguments, first: Value) -> Value:
    return m.call(first, Arguments(arguments.site, arguments.args[1:], arguments.kwargs))


@_handles("dataclasses.asdict", "vars")
def _as_dict(m: Machine, arguments: Arguments, first: Value) -> Value:
    return containers.new_map(m, arguments.site, first.attributes.items()) if isinstance(first, Instance) else first


_handles("asyncio.gather")(concurrency.gather)
