"""usv-sim world"""

import math
import re
import signal
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from usv_sim.cli.output import picture_path
from usv_sim.errors import ConfigError

if TYPE_CHECKING:
    from usv_sim.world.importer.source import Hints
    from usv_sim.world.world import World

app = typer.Typer(help="Make and look at worlds.", no_args_is_help=True)


def _describe(world: "World") -> None:
    print(f"{world.name}: origin at lat {world.geodesy.latitude:.6f}, lon {world.geodesy.longitude:.6f}")
    if not world.endless:
        heights = world.heights
        print(
            f"  {world.east - world.west:,.0f} by {world.north - world.south:,.0f} m, in cells of {world.spacing:g} m"
        )
        print(f"  {(heights < 0).mean():.0%} water; ground from {heights.min():.1f} to {heights.max():.1f} m")
    for label, text in (("source", world.spec.source), ("credit", world.spec.credit)):
        if text:
            print(f"  {label}: {text}")


def _parse_center(text: str) -> tuple[float, float]:
    try:
        latitude, longitude = map(float, text.split(","))
    except ValueError:
        latitude = longitude = math.nan
    if not (abs(latitude) <= 90 and abs(longitude) <= 360):
        raise ConfigError(f"--center is '{text}', but must be LAT,LON in degrees, such as 36.96,-122.0.")
    return latitude, longitude


def _with_hints(source: str, hints: "Hints") -> tuple[str, "Hints"]:
    """Take options such as `,units=feet` off the end of a source."""
    while found := re.fullmatch(
        r"(.+),(depth-positive|(crs|units|variable)=(.+)|water-level=([-+]?\d+\.?\d*))", source
    ):
        source = found[1]
        if found[3]:
            change: dict[str, Any] = {found[3]: found[4]}
            hints = replace(hints, **change)
        else:
            hints = replace(hints, water_level=float(found[5])) if found[5] else replace(hints, depth_positive=True)
    return source, hints


@app.command("import")
def import_(
    sources: Annotated[
        list[str],
        Argument(
            help="Rasters or soundings, as files or URLs. To give one its own options: FILE,units=feet,depth-positive"
        ),
    ],
    out: Annotated[Path, Option(help="The world's folder, which is then valid as `world:`.")],
    water_level: Annotated[float, Option(help="The still water's height above the file's zero, in metres.")] = 0.0,
    crs: Annotated[str | None, Option(help="For a file that names none, such as EPSG:4326.")] = None,
    units: Annotated[str | None, Option(help="Of the heights: metres, feet, fathoms.")] = None,
    depth_positive: Annotated[bool, Option("--depth-positive", help="The values are depths, positive down.")] = False,
    variable: Annotated[str | None, Option(help="Which variable of a NetCDF file.")] = None,
    center: Annotated[str | None, Option(metavar="LAT,LON", help="The world's origin.")] = None,
    size: Annotated[float | None, Option(min=10, help="Read only a square this many metres across.")] = None,
    cell: Annotated[
        float | None, Option(min=0.05, help="The grid's spacing in metres. [default: the source's]")
    ] = None,
    shelf_depth: Annotated[float, Option(min=0, help="Of the bottom given to a flat sea; 0 gives it none.")] = 20.0,
    credit: Annotated[str, Option(help="Who made the data. It is kept, and printed on charts.")] = "",
    force: Annotated[bool, Option("--force", help="Replace the world that is in --out.")] = False,
) -> None:
    """Make a world from elevation data."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from usv_sim.world.importer.build import Options, build_world, is_soundings
    from usv_sim.world.importer.source import Hints
    from usv_sim.world.store import CHART_FILE, check_destination, save_world

    check_destination(out, force)
    if not all(math.isfinite(number or 0) for number in (water_level, size, cell, shelf_depth)):
        raise ConfigError("--water-level, --size, --cell and --shelf-depth must be finite numbers.")
    files = [_with_hints(source, Hints(crs, units, False, water_level, variable)) for source in sources]
    if depth_positive:
        meant = [len(files) == 1 or is_soundings(location) for location, _ in files]
        if not any(meant):
            raise ConfigError("--depth-positive could mean any of these rasters. Write FILE,depth-positive instead.")
        files = [
            (at, replace(hints, depth_positive=True) if down else hints)
            for (at, hints), down in zip(files, meant, strict=True)
        ]
    options = Options(_parse_center(center) if center else None, size, cell, shelf_depth, credit)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the scratch folder is removed
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=(console := Console(stderr=True)), transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=2 * len(files) + 3)

        def progress(stage: str) -> None:
            bar.update(task, description=stage, advance=1)
            if not console.is_terminal:
                console.print(stage, markup=False, highlight=False)

        imported = build_world(out.resolve().name, files, options, progress)
        progress("Writing")
        save_world(imported.world, out, force)
    _describe(imported.world)
    print(*imported.notes, f"Chart: {out / CHART_FILE}", sep="\n")


@app.command()
def show(
    world: Annotated[str, Argument(help="A shipped name or a world's folder.")],
    out: Annotated[Path | None, Option(help="Where to draw it. [default: WORLD_chart.png]")] = None,
) -> None:
    """Describe a world and draw its chart."""
    from usv_sim.world.chart import draw_chart
    from usv_sim.world.world import World

    loaded = World.load(world)
    path = picture_path(out, f"{loaded.name}_chart")
    draw_chart(loaded, path)
    _describe(loaded)
    print(loaded.spec.description, f"Chart: {path}", sep="\n")
