import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from support import usv_sim
from usv_sim.config.files import locate, shipped


def test_each_shipped_file_fits_its_schema_and_a_slip_does_not(tmp_path):
    assert usv_sim("schema", "schemas", cwd=tmp_path).returncode == 0
    for kind in ("scenario", "vessel", "world", "joystick"):
        text = (tmp_path / f"schemas/{kind}.schema.json").read_text()
        Draft202012Validator.check_schema(schema := json.loads(text, parse_constant=pytest.fail))
        for name in shipped(kind):
            data = yaml.safe_load(locate(kind, name).read_text())
            Draft202012Validator(schema).validate(data)
            assert not Draft202012Validator(schema).is_valid(data | {"vesion": 1})
