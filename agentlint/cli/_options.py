"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from agentlint.workspace import cache

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
NOTHING_RECOGNISED = 3

path_argument = click.argument("path", default=".", type=click.Path(readable=False, path_type=Path))
user_option = click.option("--user", is_flag=True, help="Also read your own config and installed plugins.")
output_option = click.option("--output", type=FILE, help="Write here instead of to standard output.")


def _use_cache(context: click.Context, _: click.Parameter, is_off: bool) -> None:
    if not is_off:
        context.with_resource(cache.enabled())


cache_option = click.option(
    "--no-cache", is_flag=True, expose_value=False, callback=_use_cache, help="Neither read nor write the cache."
)


def format_option(*formats: str, help: str | None = None) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The first is the default."""
    return click.option(
        "--format", "form", type=click.Choice(formats), default=formats[0], show_default=True, help=help
    )
