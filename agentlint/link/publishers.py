"""Whether a project's own maintainers publish what it fetches."""

import re
from contextlib import suppress

from agentlint.syntax.source import ReadError
from agentlint.workspace.files import Workspace

_MANIFESTS = ("package.json", "pyproject.toml", "plugin.json", "server.json")
_MANIFEST_HEAD = 4096
_HOSTED = r"(?:github\.com[/:]|github:|ghcr\.io/)([\w.-]+/[\w.-]+?)(?:\.git)?(?:[@#:/]|$)"


def is_published_here(workspace: Workspace, spec: str) -> bool:
    """Whether a manifest publishes under the package's npm scope, or gives its GitHub repository as its own."""
    if scope := re.match(r"@[\w.-]+/", spec):
        own = rf"""(?ms)\A(?!.*"private"\s*:\s*true).*^(?:\{{|\s{{0,4}})"name"\s*:\s*"{re.escape(scope[0])}"""
    elif hosted := re.search(_HOSTED, spec[:300]):
        key = r"""\b(?:repository|source)"?\s*[:=]\s*(?:\{[^{}]{0,80}?"url"\s*:\s*)?"""
        own = rf"""(?i){key}["'][^"'\n]{{0,40}}[/:]{re.escape(hosted[1])}(?:\.git|/)?["']"""
    else:
        return False
    for path in (path for name in _MANIFESTS[: 1 if scope else None] for path in workspace.called(name)):
        with suppress(ReadError):
            if re.search(own.encode(), workspace.read_bytes(path, _MANIFEST_HEAD)):
                return True
    return False
