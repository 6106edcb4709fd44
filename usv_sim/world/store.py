"""Writing a world's folder, whole or not at all."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import yaml

from usv_sim.errors import ConfigError
from usv_sim.world.world import HEIGHTS_FILE, World

CHART_FILE = "chart.png"


def _unwritable(folder: Path, error: OSError) -> ConfigError:
    return ConfigError(f"The world cannot be written to {folder}: {error.strerror or error}.")


def check_destination(folder: Path, replace: bool) -> None:
    try:
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            return
        is_world = (folder / "world.yaml").is_file()
    except OSError as error:
        raise _unwritable(folder, error) from None
    if not is_world:
        raise ConfigError(f"{folder} exists and is not a world, so it is left alone. Choose another --out.")
    if not replace:
        raise ConfigError(f"There is already a world in {folder}. Add --force to replace it, or choose another --out.")


def save_world(world: World, folder: Path, replace: bool = False, chart: bool = True) -> None:
    """Replacing a world keeps any other files that are in its folder."""
    check_destination(folder, replace)
    folder = folder.resolve()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            if folder.exists():
                shutil.copytree(folder, new, symlinks=True, ignore=lambda at, _: [HEIGHTS_FILE] * (at == str(folder)))
            new.mkdir(exist_ok=True)
            np.save(new / HEIGHTS_FILE, world.heights)
            fields = {"version": world.spec.version} | world.spec.model_dump(mode="json", exclude_unset=True)
            (new / "world.yaml").write_text(
                yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120), "utf-8"
            )
            if chart:
                from usv_sim.world.chart import draw_chart

                draw_chart(world, new / CHART_FILE)
            try:
                if folder.exists():
                    folder.rename(old)
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)
    except OSError as error:
        raise _unwritable(folder, error) from None
