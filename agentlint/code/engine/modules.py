"""Modules: each is lowered and run once, when a name first leads into it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import chain

from agentlint.code import ir
from agentlint.code.engine.state import State
from agentlint.code.engine.values import External, Module, Namespace, Unknown, Value
from agentlint.code.units import Units
from agentlint.knowledge.code import is_agent_library
from agentlint.syntax.source import Source


class Modules:
    def __init__(
        self, state: State, units: Units, contained: Callable[[ir.Site], AbstractContextManager[None]]
    ) -> None:
        self.state, self.units, self._contained = state, units, contained
        self.loaded: dict[str, Module] = {}
        self._resolved: dict[tuple[Module, str], Value | None] = {}
        """Each deferred import that has been used, with None while it is under way."""
        self._main: dict[Module, list[ir.Stmt]] = {}
        self.size = 0
        """The characters of code that have been loaded."""

    def load(self, path: str) -> Module:
        if path not in self.loaded:
            source, unit = self.units.get(path)
            self.run(path, source, unit)
        return self.loaded[path]

    def run(self, path: str, source: Source, unit: ir.Unit) -> Module:
        state = self.state
        module = self.loaded[path] = Module(ir.Site(source, 0, 0), source.path, exports=unit.exports)
        self.size += len(source.text)
        state.reassigned |= unit.reassigned | _reassigned(unit.body + unit.main)
        for site, what in unit.skipped:
            state.observed.unresolved(site.span, what)
        self._main[module] = unit.main
        self._run(module, unit.body)
        return module

    def run_main(self, module: Module) -> None:
        if body := self._main.pop(module, None):
            self._run(module, body)

    def _run(self, module: Module, body: list[ir.Stmt]) -> None:
        state = self.state
        with state.root(Namespace(module.names, module)):
            for statement in body:
                # A statement that always raises, as far as can be seen, must not hide the definitions after it.
                state.alive = True
                if not self._defer(module, statement):
                    with self._contained(_site_of(statement) or module.site):
                        state.run([statement])

    def _defer(self, module: Module, statement: ir.Stmt) -> bool:
        """Put off an import until its name is used. One whose name never is can only be there for its effects."""
        match statement:
            case ir.Assign([ir.Name(name=name)], ir.Import() as node):
                is_used = _is_mentioned(name, node.site.source.text, node.site.end + len(name) + 4)
                if is_used or self.state.front.is_package(module.path):
                    module.names.pop(name, None)
                    module.imports[name] = node
                    return True
        return False

    def evaluate(self, node: ir.Import, importer: Module | None = None) -> Value:
        state, front = self.state, self.state.front
        path = (importer or state.frame.namespace.module).path
        if (found := front.resolve(node.module, path)) is not None:
            value: Value = self.load(found)
        elif front.is_local(node.module, path):
            state.observed.unresolved(node.site.span, f"the import of `{node.module}`, which is not in the repository")
            value = Unknown(node.site, f"?{node.module.lstrip('./')}")
        else:
            value = External(node.site, front.library_name(node.module))
        if not node.member or (node.member == "default" and isinstance(value, Unknown)):
            return value
        for owner in chain([value], self._namesakes(node, path)):
            member = state.attribute(owner, node.member, node.site)
            if not (isinstance(member, Unknown) and member.site is node.site):
                break
        return member

    def _namesakes(self, node: ir.Import, importer: str) -> Iterator[Value]:
        """The modules that the import may mean, if the nearest of that name lacks the member."""
        front = self.state.front
        if is_agent_library(front.language, node.module):
            yield External(node.site, node.module)
        yield from map(self.load, front.namesakes(node.module, importer))

    def member(self, module: Module, name: str, site: ir.Site) -> Value:
        if found := module.names.get(name) or (name in module.imports and self.imported(module, name, site)):
            return found
        if path := self.state.front.submodule(module.path, name):
            return self.load(path)
        if found := self.imported(module, name, site):
            return found
        if whole := module.names.get("default"):  # What a CommonJS module exports.
            return self.state.attribute(whole, name, site)
        if not module.path.endswith(self.state.front.suffixes) and module.path:  # A folder that has a library's name.
            return self.state.attribute(External(site, module.path.rpartition("/")[2]), name, site)
        return module if name == "default" else Unknown(site, f"?{name}")

    def imported(self, module: Module, name: str, site: ir.Site) -> Value | None:
        """A name that the module imports, by itself or with all the names of another."""
        pending, library = [module], None
        for each in pending:
            if (each, name) in self._resolved:
                if found := self._resolved[each, name]:
                    return found
            elif name in each.imports:
                self._resolved[each, name] = None
                found = self._resolved[each, name] = self.evaluate(each.imports[name], each)
                return found
            elif each is not module and name in each.names:
                return each.names[name]
            pending += [star for star in each.stars if isinstance(star, Module) and star not in pending]
            library = next((star for star in reversed(each.stars) if isinstance(star, External)), library)
        return self.state.attribute(library, name, site) if library and name not in module.imports else None


def _is_mentioned(name: str, text: str, start: int) -> bool:
    while (start := text.find(name, start)) >= 0:
        if not f"_{text[(start := start + len(name)) : start + 1] or ' '}".isidentifier():
            return True
    return False


def _site_of(statement: ir.Stmt) -> ir.Site | None:
    parts = (getattr(statement, name, None) for name in ("definition", "value", "test", "subject", "manager"))
    return next((each.site for each in parts if each), None)


def _reassigned(body: list[ir.Stmt], function: str = "") -> set[str]:
    """The outer variables that functions assign, and as `.name` the fields assigned outside a constructor."""
    found: set[str] = set()
    for each in ir.statements(body):
        if isinstance(each, ir.Outer):
            found.update(each.names)
        elif isinstance(each, ir.Define):
            code = each.definition
            found |= _reassigned(code.body or [], code.name if isinstance(code, ir.Function) else "")
        elif isinstance(each, ir.Assign) and function not in ("", ir.INIT, ir.POST_INIT):
            found.update(f".{target.name}" for target in each.targets if isinstance(target, ir.Member))
    return found
