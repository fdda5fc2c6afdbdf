"""The `bip` command. Each subcommand imports what it needs, after it has checked its input."""

import io
import sys
from typing import Annotated

import typer

from bip.cli.ask import ask
from bip.cli.audit import audit
from bip.cli.evaluate import evaluate
from bip.cli.examples import examples
from bip.cli.fit import fit
from bip.cli.generate import generate
from bip.cli.infer import infer
from bip.cli.report import report
from bip.cli.sample import sample
from bip.cli.serve import serve
from bip.cli.simulate import simulate
from bip.cli.terminal import messages_on_stderr
from bip.cli.train import train
from bip.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(infer)
app.command()(ask)
app.command("eval")(evaluate)
app.command()(fit)
app.command()(sample)
app.command()(simulate)
app.command()(audit)
app.command()(generate)
app.command()(train)
app.command()(serve)
app.command()(report)
app.command()(examples)


@app.callback(invoke_without_command=True)
def _bip(version: Annotated[bool, typer.Option("--version", help="Print it.")] = False) -> None:
    """From what an agent did, infer what it wants and believes."""
    if version:
        typer.echo(__version__)
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every character
        sys.stdout.reconfigure(errors="replace")
    with messages_on_stderr():
        app(arguments, prog_name="bip")
