"""Modules: each is read, lowered and run once, when something first needs it."""

import posixpath

from agentlint.code.python import KIND, ir
from agentlint.code.python.front.files import Files
from agentlint.code.python.front.notebooks import code_cells
from agentlint.code.python.machine import Machine
from agentlint.code.python.values import External, Module, Namespace, Opaque, Unknown, Value
from agentlint.code.python.work import meter
from agentlint.loader import Loader
from agentlint.model.facts import Reason
from agentlint.model.files import Reached
from agentlint.syntax.source import ReadError, Span

_STEPS_A_CHARACTER = 3


class Importer:
    def __init__(self, m: Machine, context: Loader, files: Files, lowered: dict[str, ir.Unit]) -> None:
        self.m = m
        self.context = context
        self.files = files
        self.lowered = lowered
        """What a worker has lowered already."""
        self.modules: dict[str, Module] = {}

    def load(self, path: str, name: str = "") -> Module:
        if path in self.modules:
            return self.modules[path]
        module = self.modules[path] = Module(ir.Site(lambda *_: Span(path), 0, 0), path, name)
        if path.endswith((".py", ".ipynb")):
            with self.m.contained(module.site, whole_file=True):
                self._lower(module)
            self.m.budget += _STEPS_A_CHARACTER * module.unit.size
            self.m.reassigned |= module.unit.reassigned
            module.names["__name__"] = Unknown(module.site, "?__name__")
            with self.m.contained(module.site, whole_file=True), self.m.afresh(Namespace(module.names, module)):
                self._run(module)
        return module

    def _run(self, module: Module) -> None:
        """A statement that always raises, as far as can be seen, must not hide the definitions after it."""
        for statement in module.unit.body:
            self.m.alive, meter.steps, self.m.spent = True, 0, self.m.spent + meter.steps
            self.m.run([statement])

    def _lower(self, module: Module) -> None:
        self.context.current_file = module.path
        try:
            source = self.context.workspace.read(module.path)
            if module.path in self.lowered:
                module.unit = self.lowered[module.path]
                return
            from agentlint.code.python.front.lower import lower, lower_script

            if module.path.endswith(".py"):
                lower_script(source, module.unit)
                return
            for code, locate in code_cells(source):
                try:
                    lower(code, locate, module.unit)
                except ReadError as error:
                    self.m.trace.unresolved(error.at, f"a cell of the notebook: {error.reason}")
        except ReadError as error:
            self.context.unreadable(error, KIND, Reason("code.broken-file"))

    def run_import(self, node: ir.Import) -> None:
        namespace = self.m.frame.namespace
        if not node.member:
            top = node.module.partition(".")[0]
            whole = self._module(node.module, node.site)
            value = whole if node.alias else self._module(top, node.site)
            namespace.names[node.alias or top] = (
                External(node.site, top) if isinstance(whole, Opaque) and not node.alias else value
            )
            return
        source = self._module(node.module, node.site)
        if node.member == "*":
            namespace.module.stars.append(source)
            return
        value = self.m.attribute(source, node.member, node.site)
        if isinstance(value, Unknown) and value.site is node.site and self.files.is_library(node.module):
            value = self.m.attribute(External(node.site, node.module), node.member, node.site)
        namespace.names[node.alias] = value

    def _module(self, name: str, site: ir.Site) -> Value:
        importer = self.m.frame.namespace.module.path
        if (path := self.files.find(name, importer)) is not None:
            self.m.trace.facts[Reached(importer, path)] = None
            return self.load(path, name)
        if name.startswith(".") or self.files.is_own_package(name, importer):
            self.m.trace.unresolved(site.span, f"the import of `{name}`, which is not in the repository")
            return Unknown(site, f"?{name.lstrip('.')}")
        return External(site, name)

    def member(self, module: Module, name: str, site: ir.Site) -> Value:
        if found := module.names.get(name):
            return found
        is_file = module.path.endswith(".py")
        if not is_file or module.path.endswith("__init__.py"):
            folder = posixpath.dirname(module.path) if is_file else module.path
            if path := self.files.at(posixpath.join(folder, name)):
                return self.load(path, name)
        return self.starred(module, name, site) or Unknown(site, f"?{name}")

    def starred(self, module: Module, name: str, site: ir.Site) -> Value | None:
        """A name that `import *` may have brought in."""
        pending, seen, library = [module], {module}, None
        while pending:
            for source in pending.pop().stars:
                if isinstance(source, Module) and name in source.names:
                    return source.names[name]
                if isinstance(source, Module) and source not in seen:
                    seen.add(source)
                    pending.append(source)
                elif isinstance(source, External):
                    library = source
        return self.m.attribute(library, name, site) if library else None
