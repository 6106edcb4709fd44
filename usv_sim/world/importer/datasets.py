"""Opening grids through GDAL, which believes whatever a damaged header says."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyproj
import rasterio
from rasterio._err import CPLE_BaseError
from scipy.io import netcdf_file

from usv_sim.errors import ConfigError

_FAILURES = (rasterio.errors.RasterioError, CPLE_BaseError, pyproj.exceptions.ProjError, ValueError, MemoryError)


@contextmanager
def reading(location: str, name: str, kind: str) -> Iterator[None]:
    """Turns the libraries' errors into ours, which call the file `name`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            yield
    except _FAILURES as error:
        reason = str(error.__cause__ or error).replace(location, name)
        raise ConfigError(f"{name} cannot be read as {kind}: {reason}") from None


def check_whole(path: Path) -> None:
    """GDAL would read zeros for whatever a classic NetCDF file lacks, however much that is."""
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if file.read(4) in (b"CDF\1", b"CDF\2"):
                file.seek(0)
                netcdf_file(file, mmap=True).close()
    except OSError as error:
        raise ValueError(f"{error.strerror}.") from None
    except Exception:  # a bad header fails in any way
        raise ValueError("it is cut short or damaged.") from None


def check_grid(dataset: Any) -> None:
    transform = dataset.transform
    if not dataset.count or dataset.dtypes[0].startswith("complex"):
        raise ValueError("it has no grid of real numbers.")
    if transform.is_identity:
        raise ValueError("it is not georeferenced: it does not say where its cells are.")
    if not (all(abs(term) < 1e9 for term in transform) and abs(transform.determinant) > 1e-24):
        raise ValueError("its cells have an impossible size or place.")


def columns_round_globe(dataset: Any) -> float:
    """How many columns make 360°, for a grid of latitudes and longitudes."""
    return 360 / math.hypot(dataset.transform.a, dataset.transform.d)
