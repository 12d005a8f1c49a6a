"""Repositories for tests, and ways to check them in this process."""

import subprocess
from contextlib import chdir
from textwrap import dedent

from click.testing import CliRunner

from agentlint.check.analysis import analyse_workspace, build_graph
from agentlint.cli import main
from agentlint.config.files import load_config
from agentlint.engine.packs import load_rules
from agentlint.workspace.files import Workspace


def write(root, files):
    """Write `{path: content}` under `root`. Text is dedented and loses one leading newline; bytes go as they are."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).removeprefix("\n").encode())
    return root


def _opened(root, files, config):
    write(root, files)
    config = config or load_config(root)
    return Workspace(root, exclude=config.exclude), config


def graph_of(root, files, config=None):
    return build_graph(*_opened(root, files, config))


def check(root, files, config=None):
    """The findings of every rule at every level, folded and in order."""
    return analyse_workspace(*_opened(root, files, config), list(load_rules().values())).findings


def text_at(root, span):
    """The text that a span points at."""
    source = Workspace(root).read(span.path)
    return source.text[slice(*source.offsets(span))]


def cli(root, *arguments, **options):
    """Run the command in `root`. The result has `exit_code`, `stdout` and `stderr`."""
    with chdir(root):
        return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False, **options)


def git(root, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True, text=True).stdout
