"""The manual's links lead somewhere, the paths that it names exist, and the README shows real output."""

import re
import shutil
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support import cli

PROJECT = Path(__file__).parents[1]
README = PROJECT / "README.md"
MANUAL = [README, *sorted((PROJECT / "docs").glob("*.md"))]
PAGES = [*MANUAL, *sorted((PROJECT / "rules").glob("*/*.md"))]
SOURCE_PATH = re.compile(r"(?:agentlint|benchmarks|docs|rules|testdata|tests)/[a-z_][a-z0-9_./-]*")


def name(page):
    return page.relative_to(PROJECT).as_posix()


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline(page, *types):
    return [each for block in tokens(page) for each in block.children or () if each.type in types]


def anchors(page):
    """As GitHub makes them. The second heading of a name gets a number, which no link should rely on."""
    blocks = tokens(page)
    titles = (blocks[index + 1].content for index, each in enumerate(blocks) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def relative_links(page):
    """Each link as it is written, with the file and the anchor that it leads to."""
    for each in inline(page, "link_open", "image"):
        written = each.attrs.get("href") or each.attrs["src"]
        if not (link := urlsplit(written)).scheme:
            yield written, (page.parent / unquote(link.path)).resolve() if link.path else page, link.fragment


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_resolve(page):
    broken = [
        written
        for written, target, anchor in relative_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


@pytest.mark.parametrize("page", MANUAL, ids=name)
def test_named_paths_exist(page):
    paths = [each.content for each in inline(page, "code_inline") if SOURCE_PATH.fullmatch(each.content)]
    assert not [path for path in paths if not (PROJECT / path).exists()]


def test_the_readme_leads_to_every_page():
    assert set(MANUAL[1:]) <= {target for _, target, _ in relative_links(README)}


def test_the_architecture_lists_every_package():
    named = {each.content for each in inline(PROJECT / "docs/architecture.md", "code_inline")}
    assert {each.parent.name for each in PROJECT.glob("agentlint/*/__init__.py")} <= named


def test_the_architecture_names_paths_that_exist():
    named = [each.content for each in inline(PROJECT / "docs/architecture.md", "code_inline")]
    paths = [each for each in named if re.fullmatch(r"[a-z]+/[a-z0-9_./-]+", each)]
    assert paths
    assert not [each for each in paths if not any((PROJECT / home / each).exists() for home in ("", "agentlint"))]


@pytest.fixture
def clone(tmp_path):
    """The samples at their paths, without the rest of the project to read."""
    shutil.copytree(PROJECT / "testdata/samples", tmp_path / "testdata/samples", ignore=lambda *_: ["frameworks"])
    return tmp_path


def test_the_readme_shows_what_its_command_prints():
    text = README.read_text("utf-8")
    sample = re.search(r"bin/agentlint check (\S+)", text)[1]
    shown = re.search(r"```text\n(.*?)```", text, re.DOTALL)[1]
    printed = cli(PROJECT, "check", sample).stdout
    for part in shown.split("  ...\n"):
        assert part in printed


@pytest.mark.parametrize("page", ["graph.md", "inspect.md"])
def test_an_example_on_a_sample_is_what_the_command_prints(page, clone):
    text = (PROJECT / "docs" / page).read_text("utf-8")
    command, shown = re.search(r"```console\n\$ agentlint (\w+ testdata/\S+)\n(.*?)```", text, re.DOTALL).groups()
    assert shown in cli(clone, *command.split()).stdout
