"""The entry point. Bad input exits with 2."""

import gc
import sys

import typer

from usv_sim.cli import check, replay, run, schema, trial, vessel, world
from usv_sim.errors import UsvSimError

app = typer.Typer(
    help="Simulate unmanned surface vessels on real coasts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(check.check)
app.command()(replay.replay)
app.command()(trial.trial)
app.command()(schema.schema)
app.add_typer(vessel.app, name="vessel")
app.add_typer(world.app, name="world")


def main() -> None:
    gc.set_threshold(50_000)  # at the usual 700, a tenth of a start goes to collecting while importing
    try:
        app(prog_name="usv-sim")
    except UsvSimError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # nor is anything worth collecting on the way out
