"""Quick fixes: what `--fix` would do, and suppressions."""

import ast
import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types

from agentlint.config.parsing import literal_pattern, parse_layer
from agentlint.errors import AgentlintError
from agentlint.link.suppressions import inline_suppressions
from agentlint.lsp.snapshot import Snapshot
from agentlint.model.findings import Finding
from agentlint.review.fixes import plan_fixes
from agentlint.syntax.frontmatter import parse_markdown
from agentlint.syntax.source import ReadError, Source
from agentlint.syntax.yaml import parse_yaml

_COMMENT_SIGNS = ("#", "//")


def quick_fixes(snapshot: Snapshot, path: str, where: types.Range) -> list[types.CodeAction]:
    findings = (each for each in snapshot.findings_in(path) if snapshot.text(path).touches(each.at, where))
    return [action for finding in findings for action in _actions(snapshot, finding)]


def _actions(snapshot: Snapshot, finding: Finding) -> Iterator[types.CodeAction]:
    def action(title: str, texts: dict[str, str], *, preferred: bool = False) -> types.CodeAction:
        kind, about = types.CodeActionKind.QuickFix, [snapshot.diagnostic(finding)]
        return types.CodeAction(snapshot.safe(title), kind, about, preferred, edit=_edit(snapshot, texts))

    if finding.edits and (rewrites := plan_fixes(snapshot.outcome.analysis, [finding]).rewrites):
        codecs = {each.path: "utf-8" if each.path in snapshot.buffers else "utf-8-sig" for each in rewrites}
        yield action(finding.fix, {each.path: each.new.decode(codecs[each.path]) for each in rewrites}, preferred=True)
    if commented := _with_comment(snapshot, finding):
        yield action(f"Suppress {finding.rule} on this line", {finding.at.path: commented})
    else:
        config = snapshot.policy.config.path or "agentlint.toml"
        if extended := _with_table(snapshot, finding, config):
            yield action(f"Suppress {finding.rule} for this file, in {config}", {config: extended})


def _edit(snapshot: Snapshot, texts: dict[str, str]) -> types.WorkspaceEdit:
    changes = {snapshot.uri(path): list(snapshot.text(path).edits_to(new)) for path, new in texts.items()}
    created = [types.CreateFile(snapshot.uri(path)) for path in texts if not snapshot.workspace.exists(path)]
    if not created:
        return types.WorkspaceEdit(changes=changes)
    edits = [
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), changes[uri]) for uri in changes
    ]
    return types.WorkspaceEdit(document_changes=[*created, *edits])


def _with_comment(snapshot: Snapshot, finding: Finding) -> str | None:
    """The file with a comment above the finding, where one would count and would change nothing else."""
    path, text = finding.at.path, snapshot.text(finding.at.path)
    start = text.offsets(finding.at._replace(column=1))[0]
    before, rest = text.text[:start], text.text[start:]
    indent = rest[: len(rest) - len(rest.lstrip(" \t"))]
    for sign in _COMMENT_SIGNS:
        new = f"{before}{indent}{sign} agentlint: ignore[{finding.rule}]{text.line_end}{rest}"
        old_source, source = (Source(path, each.removeprefix("\ufeff")) for each in (text.text, new))
        with suppress(ReadError, SyntaxError, ValueError, RecursionError):
            counts = any(each.at.line == finding.at.line for each in inline_suppressions(source))
            if counts and not rest.startswith("#!") and _meaning(source) == _meaning(old_source):
                return new
    return None


def _meaning(source: Source) -> object:
    """What the file says, as far as a comment could change it. Many readers of `.json` refuse any comment."""
    if source.path.endswith(".json"):
        return json.loads(source.text)
    if source.path.endswith(".md"):
        markdown = parse_markdown(source)
        return markdown.fields.plain(), bool(markdown.error)
    if source.path.endswith((".yaml", ".yml")):
        return parse_yaml(source).plain()
    return ast.dump(ast.parse(source.text)) if source.path.endswith(".py") else None


def _with_table(snapshot: Snapshot, finding: Finding, config: str) -> str | None:
    """The config with one more `[[suppress]]`, unless it holds its suppressions in a form that takes none."""
    text, folder = snapshot.text(config), posixpath.dirname(config)
    header = "tool.agentlint.suppress" if config.endswith("pyproject.toml") else "suppress"
    pattern = json.dumps(f"/{literal_pattern(posixpath.relpath(finding.at.path, folder or '.'))}", ensure_ascii=False)
    lines = [f"[[{header}]]", f'rule = "{finding.rule}"', f"path = {pattern}", 'reason = ""', ""]
    new = re.sub(r"(?<=[^\r\n])[\r\n]*\Z", text.line_end * 2, text.text) + text.line_end.join(lines)
    with suppress(AgentlintError, ReadError):
        parse_layer(Source(config, new.removeprefix("\ufeff")), folder)
        return new
    return None
