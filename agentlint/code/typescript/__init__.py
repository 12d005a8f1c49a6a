"""The front end for TypeScript and JavaScript. Only `lower.py` and what it imports need tree-sitter."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache, partial

from agentlint.code import ir
from agentlint.code.frontend import FrontEnd, Place
from agentlint.code.typescript.resolution import Resolver, is_code
from agentlint.knowledge import load
from agentlint.knowledge.code import is_agent_library
from agentlint.syntax.javascript import SUFFIXES, dialect_of
from agentlint.syntax.source import Source, resolve_path
from agentlint.workspace.files import Workspace

_IMPORTS = [
    re.compile(rb"%b[ \t]*+%b\s*+[\"']([^\"'\s]{1,300})[\"']" % each)
    for each in ((b"from", b""), (b"import", rb"\(?"), (b"require", rb"\("))
]
"""Apart, each starts with a literal, which makes the search several times faster."""
_TEST = re.compile(r"(^|/)(tests?|__tests__|__mocks__)/|[.-](test|spec|bench)\.[cm]?[jt]sx?$")
_BUNDLED = re.compile(rb"\n(?:var __(?:commonJS|toESM|esm|toCommonJS) =|// (?:\.\./)*node_modules/|/\*{6}/ )")
_MINIFIED_LINE = 2_000
_ASSET = re.compile(r"\.(?![cm]?[jt]sx?$)\w+(\?.*)?$")


class TypeScript(FrontEnd):
    language = "typescript"
    kind = "TypeScript or JavaScript file"
    suffixes = SUFFIXES
    scripts = "javascript"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.resolver = Resolver(workspace)
        self.paths = [each for each in self.paths if is_code(each) and not self.source_of(each)]
        self._resolved: dict[tuple[str, str], str | None] = {}

    @staticmethod
    def lower(source: Source) -> ir.Unit:
        from agentlint.code.typescript.lower import lower

        if _is_generated(source.text.encode()):
            return ir.Unit(skipped=[(ir.Site(source, 0, 0), "this file, which is bundled or minified")])
        return lower(source.text, dialect_of(source.path), partial(ir.Site, source))

    @staticmethod
    def lower_inline(code: str, place: Place) -> ir.Unit:
        from agentlint.code.typescript.lower import lower

        return lower(code, "TypeScript", place)

    def imports(self, data: bytes) -> Iterable[str]:
        found = [each.decode(errors="replace") for pattern in _IMPORTS for each in pattern.findall(data)]
        return [] if found and _is_generated(data) else found

    def resolve(self, module: str, importer: str) -> str | None:
        key = module, posixpath.dirname(importer)
        if key not in self._resolved:
            is_installed = module.startswith(("node:", "builtins.")) or is_agent_library(self.language, module)
            self._resolved[key] = None if is_installed else self.resolver.resolve(module, importer)
        return self._resolved[key]

    def is_local(self, module: str, importer: str) -> bool:
        if not (module.startswith((".", "#", "@/", "~/")) or self.resolver.is_aliased(module, importer)):
            return False
        path = resolve_path(posixpath.dirname(importer), module) or ""
        is_asset = _ASSET.search(module) and (self.workspace.exists(path) or not module.startswith("."))
        return not (is_asset or f"{path.removesuffix('.js')}.d.ts" in self.workspace)

    def is_test(self, path: str) -> bool:
        return bool(_TEST.search(path))

    def settings(self) -> Iterable[str]:
        return self.resolver.documents

    def source_of(self, path: str) -> str | None:
        return self.resolver.source_of(path) if path.endswith("js") else None

    def is_generated(self, data: bytes) -> bool:
        return _is_generated(data)

    def is_package(self, path: str) -> bool:
        return True

    def library_name(self, module: str) -> str:
        """A package's entry points are one library, as `fs` and `fs/promises` are."""
        parts = module.removeprefix("node:").split("/")
        package = "/".join(parts[: 1 + module.startswith("@")])
        return _aliased(package) if package.strip(".") else module


@cache
def _aliased(package: str) -> str:
    aliases: dict[str, str] = load("typescript_libraries")["aliases"]
    for pattern, name in aliases.items():
        if found := re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)"), package):
            return name.replace("*", found[1].replace("-", "_")) if "*" in name else name
    return package


def _is_generated(data: bytes) -> bool:
    """Whether a bundler or a minifier wrote the file. A long line of data, such as a picture, does not make it so."""
    if _BUNDLED.search(data):
        return True
    long = (line for line in data.split(b"\n") if len(line) > _MINIFIED_LINE)
    return 2 * sum(len(line) for line in long if line.count(b"(") > len(line) / 100 < line.count(b"=")) > len(data)
