"""usv-sim schema"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from usv_sim.errors import ConfigError


def schema(folder: Annotated[Path, Argument(help="Where to write them.")]) -> None:
    """Write a JSON Schema of each file format, so that an editor can complete and check its keys."""
    from usv_sim.config.schema import FORMATS, schema_of

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for kind in FORMATS:
            (path := folder / f"{kind}.schema.json").write_text(json.dumps(schema_of(kind), indent=1, allow_nan=False))
            print(f"Begin a {kind} file with:  # yaml-language-server: $schema={path.resolve()}")
    except OSError as error:
        raise ConfigError(f"{folder} cannot be written to: {error.strerror}.") from None
