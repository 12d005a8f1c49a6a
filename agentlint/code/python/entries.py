"""Running functions that nothing in the program calls, with the arguments that their annotations suggest."""

from dataclasses import replace

from agentlint.code.python import ir
from agentlint.code.python.choices import one_of
from agentlint.code.python.evaluation.interpreter import Interpreter
from agentlint.code.python.machine import Arguments
from agentlint.code.python.taint.schemas import ENUMS, annotated, fields, is_record, last_name
from agentlint.code.python.values import (
    Class,
    Const,
    Data,
    External,
    Function,
    Instance,
    Namespace,
    Origin,
    Unknown,
    Value,
    alternatives,
    elements,
)
from agentlint.knowledge.python import vocabulary

_MAX_NESTING = 6
_NOT_OBJECTS = ("typing", "builtins.", "collections.")


class Entries:
    def __init__(self, m: Interpreter) -> None:
        self.m = m
        self._building: list[Class] = []
        self._stand_ins: dict[Class, Instance] = {}

    def run_all(self, paths: set[str]) -> None:
        """Callers go before the functions that they mention, so that those get real arguments."""
        m, done = self.m, 0
        while done < len(m.trace.functions):
            fresh = list(m.trace.functions.values())[done:]
            done += len(fresh)
            mentioned = set().union(*(module.unit.mentioned for module in m.importer.modules.values()))
            for function in sorted(fresh, key=lambda each: (each.name in mentioned, each.name.startswith("_"))):
                if (
                    not m.inliner.history[function.code].runs
                    and function.closure.module.path in paths
                    and function.name != "lambda"
                ):
                    self.run(function)

    def run(self, function: Function, given: dict[str, Value] | None = None) -> Value:
        """Call the function with what is given, and stand-ins for its other parameters."""
        m = self.m
        m.importer.context.current_file = function.closure.module.path
        with m.contained(function.site), m.afresh(function.closure):
            bound = self.bound(function)
            m.alive = True
            return m.call(bound, self._arguments(bound, given or {}))
        return Unknown(function.site, f"?{function.name}()")

    def bound(self, function: Function) -> Function:
        if (
            not function.owner
            or function.bound
            or any(last_name(each) == "staticmethod" for each in function.decorators)
        ):
            return function
        is_class = any(last_name(each) == "classmethod" for each in function.decorators)
        return replace(function, bound=(function.owner if is_class else self.instance(function.owner),))

    def instance(self, cls: Class) -> Instance:
        if cls not in self._stand_ins:
            self._stand_ins[cls] = cls.instances[0] if cls.instances else self._build(cls)
        return self._stand_ins[cls]

    def _build(self, cls: Class) -> Instance:
        m = self.m
        if cls in self._building or len(self._building) > _MAX_NESTING:
            return Instance(cls.site, cls)
        self._building.append(cls)
        with m.afresh(cls.closure):
            if isinstance(constructor := cls.find("__init__"), Function):
                arguments = self._arguments(replace(constructor, bound=(cls,)), {})
            else:
                declared = fields(cls).items() if is_record(cls) else ()
                kwargs = {
                    name: self._stand_in(owner.closure, name, annotation.site, annotation)
                    for name, (owner, annotation) in declared
                    if not cls.find(name)
                }
                arguments = Arguments(cls.site, (), kwargs)
            built = m.call(cls, arguments)
        self._building.pop()
        return built if isinstance(built, Instance) else Instance(cls.site, cls)

    def _arguments(self, function: Function, given: dict[str, Value]) -> Arguments:
        kwargs = {}
        for site, name, star, annotation, default in function.code.parameters[len(function.bound) :]:
            if star == "**":
                kwargs["**"] = given.get(name) or Unknown(site, f"?{name}")
            elif star != "*" and name not in function.preset:
                kwargs[name] = given.get(name) or self._with_default(function, name, site, annotation, default)
        return Arguments(function.site, (), kwargs)

    def _with_default(
        self, function: Function, name: str, site: ir.Site, annotation: ir.Expr | None, default: ir.Expr | None
    ) -> Value:
        value = self.m.eval_in(function.closure, default) if default else Const(site, None)
        if not isinstance(value, Const):
            return value
        stand_in = self._stand_in(function.closure, name, site, annotation)
        return stand_in if value.value is None else one_of(site, [value, stand_in])

    def _stand_in(self, namespace: Namespace, name: str, site: ir.Site, annotation: ir.Expr | None) -> Value:
        kinds = list(elements(annotated(self.m, namespace, annotation))) if annotation else []
        if kinds and isinstance(kinds[0], External) and last_name(kinds[0]) == "Optional" and kinds[0].args:
            kinds = alternatives(kinds[0].args[0])
        return self._of_type(kinds, name, site)

    def _of_type(self, kinds: list[Value], name: str, site: ir.Site) -> Value:
        match kinds:
            case [Class() as cls, *_] if not cls.extends("TypedDict", *ENUMS):
                return one_of(site, map(self.instance, self._implementations(cls)))
            case [External() as kind, *_] if kind.name.startswith(("anthropic.", "claude_")) and last_name(
                kind
            ) in vocabulary("reply_types"):
                self.m.trace.origins.append(origin := Origin(site, time=self.m.trace.tick()))
                return Data(site, origin, (), ((site, "model output arrives here"),))
            case [External() as kind] if not kind.name.startswith(_NOT_OBJECTS):
                made = External(site, f"{kind.name.removesuffix('[]')}()", kind, variable=name)
                if kind.args and last_name(kind) in vocabulary("context_types"):
                    held = self._of_type(list(elements(kind.args[0])), "deps", site)
                    made.attributes = {"deps": held, "context": held}
                return made
        return Unknown(site, f"?{name}")

    def _implementations(self, cls: Class) -> list[Class]:
        """An interface stands for the program's classes that implement it."""
        if not cls.extends("Protocol", "ABC") or not any(isinstance(base, External) for base in cls.bases):
            return [cls]
        methods = {name for name, member in cls.attributes.items() if isinstance(member, Function)}
        found = [
            each
            for each in self.m.trace.classes
            if each is not cls
            and (
                cls in each.lineage
                or (each.closure.module is cls.closure.module and methods and methods <= each.attributes.keys())
            )
        ]
        return found[:4] or [cls]
