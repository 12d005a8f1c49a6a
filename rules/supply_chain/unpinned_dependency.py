import re
from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.commands import Package
from agentlint.model.wording import capitalised

from .._commands import former_owner, once_a_place

_FIXES = {
    "npm": "Give an exact version, as in `name@1.2.3`.",
    "python": "Give an exact version, as in `name==1.2.3`.",
    "go": "Give an exact version, as in `module@v1.2.3`.",
    "image": "Give a digest, as in `image@sha256:...`, or at least a full version tag.",
    "git": "Give the full commit hash.",
    "bundle": "Use the URL of one release.",
    "plugin": "Give the source a full commit `sha`; an archive a `sha256`; an npm package an exact `version`.",
}


@rule(
    "unpinned-dependency",
    "A package, image or plugin is fetched without an exact version",
    level=Level.WARNING,
    owasp=("ASI04",),
    cwe=(829, 1357),
)
def check(graph: Graph) -> Iterator[Finding]:
    for package in once_a_place(graph.facts(Package)):
        if not package.pinned:
            rights = "with whatever the container is given" if package.kind == "image" else "with the user's rights"
            unless = ", unless it is this project's own" * package.may_be_local
            yield Finding(
                level=Level.NOTE if package.kind == "plugin" or package.may_be_local else Level.WARNING,
                message=f"{capitalised(package.owner)} fetches `{package.name}` unpinned, so whoever publishes "
                f"its next version runs code {rights}{unless}.",
                at=package.at,
                label="can change without a commit here",
                fix=_FIXES[package.kind],
                identity=(package.owner, package.name),
                former_identity=(former_owner(package.owner), package.name),
                shares_former=True,
                reviewed=(package.name,),
                cause=_cause(package),
            )


def _cause(package: Package) -> str:
    """A plugin or a project often runs one package for several clients, servers or hooks. One version pins them all."""
    home = re.sub(r"(^|/)(\.[^/]+/)?[^/]+$", "", package.at.path)
    name = re.sub(r"(?<=.)[@:]latest$", "", package.name)
    return f"{package.owner if package.kind == 'plugin' else ''} in {home} fetches {name}"
