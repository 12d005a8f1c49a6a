"""`agentlint lock`."""

from pathlib import Path

import click

from agentlint.check.locking import relock
from agentlint.cli._options import cache_option, path_argument
from agentlint.cli._output import replace_file, say
from agentlint.config.files import load_config
from agentlint.errors import AgentlintError
from agentlint.workspace.targets import Targets


@click.command()
@path_argument
@click.option("--tools", "replies", multiple=True, metavar="SERVER=FILE", help="A server's saved tools/list reply.")
@cache_option
def command(path: Path, replies: tuple[str, ...]) -> None:
    """Record the MCP servers and tool definitions that you have reviewed.

    Writes agentlint.lock in PATH. No server is started or contacted.
    """
    if path.is_file():
        raise AgentlintError(f"{path} is a file; give the folder that is to hold the lock")
    if malformed := [each for each in replies if not all(each.partition("="))]:
        raise AgentlintError(f"--tools takes SERVER=FILE, not {malformed[0]}")
    targets = Targets.find([path])
    files = {server: Path(file) for server, _, file in (each.partition("=") for each in replies)}
    lock = relock(targets, load_config(targets.root, targets.paths), files)
    replace_file(lock.path, lock.text)
    for line in lock.messages:
        say(line)
