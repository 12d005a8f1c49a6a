"""Where model output does harm in the harness itself: interpreters, shells, sandboxes and spreadsheets."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from agentlint.code.python import ir
from agentlint.code.python.choices import Leaf, data_in, leaves, parts
from agentlint.code.python.conditions import NOTHING_KNOWN, Known, possible
from agentlint.code.python.machine import Machine
from agentlint.code.python.taint import shapes
from agentlint.code.python.taint.data import KEYS, NUMBER, QUOTED, extend, flow
from agentlint.code.python.values import (
    Const,
    Data,
    Instance,
    Map,
    Opaque,
    Seq,
    Text,
    Value,
    alternatives,
    constant,
    elements,
    options,
    wording,
)
from agentlint.knowledge.python import vocabulary
from agentlint.knowledge.secrets import names_a_secret
from agentlint.model.code import Execution, FormulaCell, SandboxCredential

_ENVIRONMENTS = ("env", "envs", "environment", "env_vars", "secrets")
_WHOLE_ENVIRONMENT = re.compile(r"os\.environ(\.(copy|items)\(\)(\[\*?\])*)?$")
_VARIABLE = re.compile(r"os\.(environ\[\]|environ\.get\(\)|getenv\(\))$")


class Runs(Enum):
    ISOLATED = auto()
    ON_THE_HOST = auto()


def observe_run(m: Machine, call: Opaque, style: str) -> Runs | None:
    """Report model output that this call runs on the host. Where it runs any, if it does."""
    command = call.args[0] if call.args else next(filter(None, map(call.kwargs.get, ("args", "cmd", "command"))), None)
    if command is None:
        return None
    if style == "process" and len(call.args) > 1:
        command = Seq(call.site, list(call.args))
    if style == "process" and "shell" in call.kwargs and constant(call.kwargs["shell"]) is not False:
        style = "shell"
    runs = None
    for each, given in options(command):
        program = _program(each) if style != "code" else ""
        if program in vocabulary("isolators") and (style == "process" or not _in_shell(m, each, given)):
            m.trace.sandboxes.append((call, m.where, bool(data_in(each))))
            runs = runs or Runs.ISOLATED
            continue
        found = _in_process(m, each, given) if style == "process" else _in_shell(m, each, given)
        if style == "code":
            found = [leaf for leaf in found if not _is_sum(m, leaf)]
        if style != "code" and "input" in call.kwargs and _reads_code(each):
            found += _unchecked(m, call.kwargs["input"], given)
        if style != "code" and (found or program in vocabulary("interpreters")):
            m.trace.sandboxes.append((call, m.where, bool(found)))
        for data, _, certain in found[:1]:
            assert isinstance(data, Data)
            runner = call.callee.removeprefix("builtins.")
            m.trace.report(Execution(call.at, m.where, runner, flow(data, call.site, "it runs here"), certain))
        runs = Runs.ON_THE_HOST if found else runs
    return runs


def only_sums(m: Machine, call: Opaque) -> bool:
    """Whether all the code that it evaluates is model output that is known to be arithmetic."""
    found = [leaf for code in call.args[:1] for leaf in leaves(code)]
    return bool(found) and all(_is_sum(m, leaf) for leaf in found)


def program_of(call: Opaque) -> str:
    """The program that the call starts, if that is written out."""
    name = _program(call.args[0]) if call.args else ""
    return "" if "{}" in name else name


def _program(command: Value) -> str:
    first = command.items[0] if isinstance(command, Seq) and command.items else command
    if isinstance(first, Opaque) and first.name == "sys.executable":
        return "python"
    words = wording(first).split()
    return re.sub(r"(?<=python3)\.\d+$", "", words[0].rpartition("/")[2]) if words else ""


def _unchecked(m: Machine, value: Value, given: Known) -> list[Leaf]:
    return [
        leaf
        for leaf in leaves(value, given=given)
        if isinstance(leaf.value, Data)
        and NUMBER not in leaf.value.path
        and possible(known := m.known | leaf.given)
        and not shapes.is_plain(leaf.value, known)
    ]


def _is_sum(m: Machine, leaf: Leaf) -> bool:
    return isinstance(leaf.value, Data) and shapes.is_arithmetic(leaf.value, m.known | leaf.given)


def _in_shell(m: Machine, command: Value, given: Known) -> list[Leaf]:
    found, harmless = _unchecked(m, command, given), {QUOTED}
    if isinstance(command, Opaque) and command.callee.endswith(".format") and not data_in(command.parent or command):
        # A command line from configuration: the model picks no program, and the keys of `**values` are not pasted.
        harmless |= {KEYS} if list(command.kwargs) == ["**"] and not command.args else set()
    elif _program(command) in ("{}", "", *vocabulary("interpreters")):
        return found
    return [leaf for leaf in found if isinstance(leaf.value, Data) and harmless.isdisjoint(leaf.value.path)]


def _in_process(m: Machine, command: Value, given: Known) -> list[Leaf]:
    """Without a shell, only the program and an interpreter's script are code."""
    if isinstance(command, Data):
        program = extend(command, 0, command.site)
        return [] if shapes.is_fixed(program, m.known | given) else _unchecked(m, command, given)
    if not isinstance(command, Seq):
        return _unchecked(m, command, given) if _program(command) in ("{}", "") else []
    code = command.items[:1]
    if _program(command) in vocabulary("interpreters"):
        code = [each for each in command.items[1:] if not wording(each).startswith(("-", "/c"))][:1]
        code += [m.trace.scripts[name] for each in code if (name := (m.where, wording(each))) in m.trace.scripts]
    return [leaf for each in code for leaf in _unchecked(m, each, given)]


def _reads_code(command: Value) -> bool:
    rest = command.items[1:] if isinstance(command, Seq) else []
    return _program(command) in vocabulary("interpreters") and all(wording(each).startswith("-") for each in rest)


def credentials(call: Opaque, function: str) -> Iterator[SandboxCredential]:
    """The secrets among the variables that a sandbox is given."""
    given = [call.kwargs[key] for key in _ENVIRONMENTS if key in call.kwargs]
    for command in alternatives(call.args[0]) if call.args else ():
        if isinstance(command, Seq) and _program(command) in vocabulary("isolators"):
            given = [
                value
                for flag, value in zip(command.items, command.items[1:], strict=False)
                if constant(flag) in ("-e", "--env", "--setenv")
            ]
    for value in given:
        for place, name in _secrets(value):
            yield SandboxCredential(place.at, function, name, call.at)
    for secret in elements(call.kwargs.get("secrets")):
        if isinstance(secret, Opaque) and secret.callee.endswith("Secret.from_name") and secret.args:
            yield SandboxCredential(secret.at, function, wording(secret.args[0]) or "a secret", call.at)
    for volume in elements(call.kwargs.get("volumes")):
        mounts = (
            [*volume.keys.values(), *(key for key, _ in volume.rest if key)] if isinstance(volume, Map) else [volume]
        )
        for mount in mounts:
            links = mount.chain() if isinstance(mount, Opaque) else ()
            text = "/".join(map(wording, (mount, *(each for link in links for each in link.args))))
            for name in sorted(vocabulary("credential_paths").intersection(re.split("[/:]", text))):
                yield SandboxCredential(mount.at, function, name, call.at)


def _secrets(environment: Value) -> Iterator[tuple[Value, str]]:
    for each in alternatives(environment):
        named = (
            [(each.keys[key], str(key), value) for key, value in each.entries.items()] if isinstance(each, Map) else []
        )
        if isinstance(each, Const | Text):
            named = [(each, wording(each).partition("=")[0], each)]
        for place, name, value in named:
            sources = [leaf.value for leaf in leaves(value) if isinstance(leaf.value, Opaque)]
            read = [constant(source.args[0]) for source in sources if _VARIABLE.match(source.name) and source.args]
            secret = next((each for each in read if isinstance(each, str) and names_a_secret(each)), None)
            passed_on = value is place and "=" not in wording(value)
            placeholder = any("placeholder" in source.name.lower() for source in sources)
            if secret or (names_a_secret(name) and (sources or passed_on) and not placeholder):
                yield place, secret or name
        if isinstance(each, Opaque) and _WHOLE_ENVIRONMENT.match(each.name):
            yield each, ""
        rest = [value for key, value in each.rest if not key or not each.filtered] if isinstance(each, Map) else []
        for inner in each.items if isinstance(each, Seq) else rest:
            if inner is not environment:
                yield from _secrets(inner)


def observe_cells(m: Machine, site: ir.Site, rows: list[Value], *, temporary: bool = False) -> None:
    seen: set[Value] = set()
    for data, given in (each for row in rows for each in _cell_starts(row, NOTHING_KNOWN, seen)):
        if possible(known := m.known | given) and not shapes.is_inert(data, known):
            m.trace.report(FormulaCell(site.span, m.where, flow(data, site, "it starts a cell here"), temporary))
            return


def _cell_starts(value: Value, given: Known, seen: set[Value]) -> Iterator[tuple[Data, Known]]:
    for each, more in options(value):
        if isinstance(each, Data):
            yield each, given | more
        elif each not in seen and isinstance(each, Text | Seq | Map | Instance):
            seen.add(each)
            for part in each.parts[:1] if isinstance(each, Text) else parts(each):
                yield from _cell_starts(part, given | more, seen)
