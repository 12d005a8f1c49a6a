"""`agentlint lsp`."""

import click

from agentlint.cli._options import cache_option


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True, help="Some editors always pass this.")
@cache_option
def command() -> None:
    """Show findings in an editor: run a language server on standard input and output."""
    from agentlint.lsp.server import serve

    raise SystemExit(serve())
