"""usv-sim vessel"""

import math
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from usv_sim.cli.output import print_table
from usv_sim.errors import ConfigError

app = typer.Typer(help="Describe your own boat.", no_args_is_help=True)

_STARTER = """\
# These seven figures are enough; the rest is estimated from them.
#   usv-sim vessel show FILE    lists every figure. Any of them can be written here, under the same key.
#   usv-sim trial FILE          shows how the boat behaves.
version: 1
{type:<32}# monohull, catamaran or barge
{length:<32}# m
{beam:<32}# m, overall
{draft:<32}# m, at this mass
{mass:<32}# kg, without payloads
{propulsion:<32}# propeller_rudder, twin_propeller_rudder, outboard, twin_thrusters or none
{top_speed:<32}# m/s; a knot is 0.514. Planing is not modelled: it begins near {planing:.1f} m/s at this length.

# Positions are in metres from amidships on the waterline: x forward, y to starboard, z DOWN.
# center_of_gravity: [-0.1, 0, -0.1]
# payloads:
#   - {{mass: 20, position: [0.5, 0, -0.3]}}

# Your own hull, closed all round. It gives the buoyancy, the contact shape and the picture.
# hull:
#   mesh: {{file: hull.stl, units: mm, forward: +x, up: +z}}

# Figures from your own trials.
# actuators:
#   propeller:
#     throttle: [[-1, -12], [0, 0], [0.5, 11], [1, 18]]    # lever, rev/s
#   rudder:
#     helm_deg: [[-1, -33], [0, 0], [1, 35]]               # lever, degrees
# trials:
#   references:
#     tactical_diameter_starboard: {{measured: 2.8}}         # in lengths; printed beside ours
"""


@app.command()
def new(
    file: Annotated[Path, Argument(help="The YAML file to write.")],
    kind: Annotated[str, Option("--type", help="monohull, catamaran or barge.")] = "monohull",
    length: Annotated[float, Option(min=0.1, help="m")] = 5.0,
    beam: Annotated[float | None, Option(help="m")] = None,
    draft: Annotated[float | None, Option(help="m")] = None,
    mass: Annotated[float | None, Option(help="kg")] = None,
    propulsion: Annotated[str | None, Option(help="propeller_rudder, outboard, twin_thrusters, ...")] = None,
    top_speed: Annotated[float | None, Option(help="m/s")] = None,
) -> None:
    """Write a commented starter file. What you leave out gets a usual value, for you to correct."""
    from usv_sim.physics.layout import GRAVITY
    from usv_sim.vessel.design import PLANING_FROUDE_NUMBER, load_design

    kind, hull_speed = kind.lower(), math.sqrt(GRAVITY * length)
    beam = length * (0.5 if kind == "catamaran" else 0.34) if beam is None else beam
    filled = length * beam * {"catamaran": 0.22, "barge": 1.0}.get(kind, 0.45) * 1025  # kg per metre of draft
    if draft is None:
        draft = mass / filled if mass and filled else 0.07 * length
    figures: dict[str, Any] = {
        "type": kind,
        "length": length,
        "beam": beam,
        "draft": draft,
        "mass": filled * draft if mass is None else mass,
        "propulsion": propulsion or ("propeller_rudder" if kind == "monohull" else "twin_thrusters"),
        "top_speed": round(0.4 * hull_speed, 1) if top_speed is None else top_speed,
    }
    load_design(figures)  # so that a file that cannot work is never written
    lines = {
        key: f"{key}: {value if isinstance(value, str) else format(value, '.6g')} " for key, value in figures.items()
    }
    try:
        file.touch(exist_ok=False)
        try:
            file.write_text(_STARTER.format(**lines, planing=PLANING_FROUDE_NUMBER * hull_speed), "utf-8")
        except OSError:
            file.unlink()
            raise
    except OSError as error:
        raise ConfigError(f"{file} cannot be written: {error.strerror}.") from None
    print(f"Wrote {file}. Edit it, then try: usv-sim trial {file}")


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_text, value))}]"
    return (
        f"{value + 0.0:.5g}"
        if isinstance(value, float)
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )


@app.command()
def show(vessel: Annotated[str, Argument(help="A shipped name or a path.")]) -> None:
    """Print every figure, with its unit and whether it was given or estimated."""
    from usv_sim.config.section import figures
    from usv_sim.vessel.design import load_design

    design = load_design(vessel)
    spec, sources, rows = design.spec, design.spec.sources, []
    cited: dict[str, int] = {}
    for key, owner, name, unit in figures(spec):
        value = getattr(owner, name)
        if key.startswith("appearance") or (isinstance(value, float) and math.isnan(value)):  # of no use to the physics
            continue
        source = sources.get(max((start for start in sources if key.startswith(start)), key=len, default="all"), "")
        origin = "given" if owner.given(name) else "estimated"
        if owner.given(name) and source:
            origin = (
                "given as an estimate"
                if source == "estimated"
                else f"given [{cited.setdefault(source, len(cited) + 1)}]"
            )
        rows.append([key, _text(value), unit, origin])

    _, roll, pitch = design.rest_pose
    afloat = [
        ("mass with payloads", design.model["mass"].item(), "kg"),
        ("draft afloat", design.draft, "m"),
        ("heel to starboard", round(math.degrees(roll), 2), "°"),
        ("trim, bow up", round(math.degrees(pitch), 2), "°"),
        ("metacentric height", design.floating.metacentric_height(design.rest_pose), "m"),
    ]
    print(spec.description or design.label, f"Scaled by {spec.scale:g}.\n" if spec.scale != 1 else "", sep="\n")
    print_table(
        ["figure", "value", "unit", "origin"],
        rows + [[key, _text(float(v)), unit, "result"] for key, v, unit in afloat],
    )
    print("", *(f"[{number}] {source}" for source, number in cited.items()), *design.cautions, sep="\n")
