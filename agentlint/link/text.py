"""Credentials and invisible characters, in every file that was recognised and in what skills bundle."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial

from agentlint.code.languages import CODE_SUFFIXES
from agentlint.knowledge.poison import hidden_text
from agentlint.knowledge.secrets import (
    Found,
    doubt_about,
    find_in_prose,
    find_secrets,
    names_a_secret,
    secrets_in,
    secrets_in_path,
)
from agentlint.link import prose
from agentlint.loader import Loader
from agentlint.model.components import Component, Marketplace, Root
from agentlint.model.servers import Endpoint, Server, ToolDefinition
from agentlint.model.text import Document, HiddenText, Secret
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Source

_CONFIG = (".json", ".jsonc", ".yaml", ".yml", ".toml", ".sh", ".bash")
_PROSE_KEYS = frozenset({"description", "argument-hint", "when_to_use", "prompt", "content", "keywords", "tags"})


def scan_files(loader: Loader, scripts: Iterable[str]) -> None:
    model = loader.model
    secrets = [secret for node in _documents(loader) for secret in _secrets_under(node, "")]
    in_code = (server for server in model.all(Server) if server.at.path.endswith(CODE_SUFFIXES))
    secrets += (secret for server in in_code for secret in _secrets_of(server))
    for source in _sources(loader, scripts):
        secrets += (Secret(source.span(a, b), name, source.text[a:b]) for a, b, name in _found_in(loader, source))
        for each in hidden_text(source.text):
            model.add(HiddenText(source.span(each.start, each.end), each.encoding, each.characters, each.decoded))
    model.add(*(_with_doubt(loader, secret) for secret in _not_yet_known(secrets, model.all(Secret))))
    values = {secret.value for secret in model.all(Secret)}
    for url, _ in model.all(Endpoint):
        model.add(*(each for each in secrets_in_path(*url) if not any(each.value in value for value in values)))


def _found_in(loader: Loader, source: Source) -> list[Found]:
    """The cache knows only whether there are any."""
    finder = find_secrets if source.path.endswith(_CONFIG) else find_in_prose
    find = cache(partial(finder, source.text))
    return find() if loader.cache.holds(find, finder.__name__, source.text) else []


def _with_doubt(loader: Loader, secret: Secret) -> Secret:
    source = loader.workspace.read(secret.at.path)
    end = source.offsets(secret.at)[1]
    return secret._replace(doubt=doubt_about(secret.value, source.text[end : end + 100]))


def _not_yet_known(secrets: list[Secret], known: list[Secret]) -> Iterator[Secret]:
    """A secret is often found twice, in a parsed value and in the raw text, with spans that overlap."""
    added, covered = set(known), ("", 0, 0)
    for secret in sorted([*known, *secrets], key=lambda each: each.at[:3]):
        if secret.at[:3] >= covered and secret not in added:
            yield secret
        covered = max(covered, (secret.at.path, secret.at.end_line, secret.at.end_column))


def scan_descriptions(loader: Loader) -> None:
    """Escapes put invisible characters into a description or a prompt without any in its file."""
    model = loader.model
    seen = {each.at.path for each in model.all(HiddenText)}
    texts = [(tool.text, tool.description.at) for tool in model.all(ToolDefinition)]
    descriptions = (each.markdown.fields["description"] for each in model.all(Component))
    prompts = (node for each in model.all(Document) for node in _strings(each.node))
    texts += ((node.text, node.head) for node in (*descriptions, *prompts) if not node.text.isascii())
    for text, at in texts:
        if at.path not in seen:
            model.add(*(HiddenText(at, each.encoding, each.characters, each.decoded) for each in hidden_text(text)))


def _strings(node: Node) -> Iterator[Node]:
    yield from [node] if node.text else (each for child in (*node, *node.mapping.values()) for each in _strings(child))


def _documents(loader: Loader) -> Iterator[Node]:
    model = loader.model
    yield from (each.node for each in model.all(Document))
    yield from (each.document for each in model.all(Marketplace))
    yield from (each.markdown.fields for each in model.all(Component))
    for root in model.all(Root):
        yield from (*root.manifests, *root.settings)


def _secrets_under(node: Node, name: str) -> Iterator[Secret]:
    text = node.text
    if len(text) >= 8 and (
        names_a_secret(name) or ":" in text or "=" in text or "--" in text or " -" in text or "Bearer" in text
    ):
        for start, end, kind in find_secrets(text, name):
            place = node.part(start, end)
            yield Secret(place.at, kind, place.text, node.source.text[place.start : place.end])
    flag = ""
    for item in node:
        yield from _secrets_under(item, flag or name)
        flag = item.text if item.text.startswith("--") else ""
    for key, value in node.mapping.items():
        if key not in _PROSE_KEYS:
            yield from _secrets_under(value, name if key in ("default", "value") else key)


def _secrets_of(server: Server) -> Iterator[Secret]:
    flag = ""
    for word in [server.url] if server.url else server.command:
        yield from secrets_in(flag, word.text, word.at)
        flag = word.text if word.text.startswith("--") else ""


def _sources(loader: Loader, scripts: Iterable[str]) -> Iterator[Source]:
    workspace = loader.workspace
    clean = prose.clean_files(loader)
    for path in dict.fromkeys([*loader.model.files, *scripts, *prose.bundled(loader)]):
        # A file that cannot be read has its own finding, if the platform loads it.
        with suppress(ReadError):
            if path.endswith(_CONFIG) or (
                path not in clean and prose.may_hold_something(workspace, path, loader.cache)
            ):
                yield workspace.read(path)
