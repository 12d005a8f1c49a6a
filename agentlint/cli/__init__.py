"""The command line. Each command is the `command` of a module here, imported only when it runs."""

import gc
import importlib
import os
import pkgutil
import sys
from contextlib import suppress
from typing import Any

import click

from agentlint import __version__
from agentlint.errors import AgentlintError

_INTERRUPTED = 130
_LONGEST = 1000
_ALLOCATIONS_A_COLLECTION = 1_000_000


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name.replace("_", "-") for name in modules if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except KeyboardInterrupt:
            raise SystemExit(_INTERRUPTED) from None
        except Exception as error:
            raise _Failure(_describe(error)) from error


def _describe(error: Exception) -> str:
    """One line, which may quote the repository."""
    import traceback

    from agentlint.knowledge.masking import Masker
    from agentlint.reports.inert import visible

    mask = Masker()
    if os.environ.get("AGENTLINT_DEBUG"):
        for line in mask("".join(traceback.format_exception(error))).splitlines():
            click.echo(visible(line), err=True)
    message = mask(str(error) if isinstance(error, AgentlintError) else f"internal failure: {error!r}")
    return visible(message if len(message) <= _LONGEST else f"{message[:_LONGEST]}...")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="agentlint")
def main() -> None:
    """Find out what each of your AI agents could reach if it obeyed an attacker."""


def run() -> None:
    """The program. Nearly all that it makes lives to the end, so it seldom looks for garbage, and not at exit."""
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    try:
        main(prog_name="agentlint")
    except SystemExit as end:
        if not isinstance(end.code, int):
            raise
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):  # Whatever wrote to a stream that is broken has said so.
                stream.flush()
        os._exit(end.code)
