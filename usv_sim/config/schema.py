"""JSON Schemas of the file formats, for editors."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from usv_sim.config.joystick import Profile
from usv_sim.config.scenario import Scenario
from usv_sim.config.section import Section
from usv_sim.config.vessel import VesselFile
from usv_sim.config.world import WorldFile

FORMATS: dict[str, type[Section]] = {
    "scenario": Scenario,
    "vessel": VesselFile,
    "world": WorldFile,
    "joystick": Profile,
}


class _Generator(GenerateJsonSchema):
    def encode_default(self, dft: Any) -> Any:
        return {} if isinstance(dft, Section) else super().encode_default(dft)


def _for_editors(node: Any, is_partial: bool) -> Any:
    """A unit becomes the hint. Where a `base` may give any key, none is required."""
    if isinstance(node, list):
        return [_for_editors(item, is_partial) for item in node]
    if not isinstance(node, dict):
        return node
    node = {"anyOf" if key == "oneOf" else key: value for key, value in node.items() if key != "discriminator"}
    is_estimated = "default" in node and "NaN" in json.dumps(node["default"])
    unit = node.pop("unit") if isinstance(node.get("unit"), str) else ""
    if hint := "; ".join(filter(None, (unit, "estimated unless given" * is_estimated))):
        node["description"] = hint
    left_out = ["default"] * is_estimated + ["required"] * is_partial
    return {key: _for_editors(value, is_partial) for key, value in node.items() if key not in left_out}


def schema_of(kind: str) -> dict[str, Any]:
    schema = _for_editors(FORMATS[kind].model_json_schema(schema_generator=_Generator), is_partial=kind == "vessel")
    if kind == "vessel":
        schema["properties"]["base"] = {
            "type": "string",
            "description": "A shipped name or a path, whose keys these add to",
        }
        schema["$defs"]["HullShape"]["properties"]["mesh"]["anyOf"].append({"type": "string"})
    elif kind == "scenario":
        schema["anyOf"] = [{"required": schema.pop("required")}, {"required": ["preset"]}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
