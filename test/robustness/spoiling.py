"""Good files of each kind, and ways to spoil them."""

import copy
import math
import warnings

import numpy as np
import rasterio
import yaml
from hypothesis import strategies as st
from scipy.io import netcdf_file

from usv_sim import UsvSimError
from usv_sim.world.importer.build import Options, build_world
from usv_sim.world.importer.source import Hints

NUMBERS = [0, -1, 1, 0.5, 90, 360, 1e-9, 1e-300, 5e-324, 1e9, 1e30, -1e300, math.inf, math.nan]
OTHERS = [None, "", "x", "~nobody_at_all/x", "a\0b", "x" * 5000, ".", [], {}, [[]], [1, 2, 3], {"a": 1}, True]
TOKENS = [
    *(f"!!{tag} ".encode() for tag in ("int", "bool", "timestamp", "binary", "set", "map")),
    *(b"? ", b"<<: ", b"&a ", b"*a ", b"nan", b"1e999", b"9" * 30, b"\xff\xff\xff\x7f"),
    *(bytes([byte]) for byte in b'",;:-#[{ \t\r\n\0\x7f\x80\xff'),
]


@st.composite
def damaged(draw, data):
    """Bytes put in, written over or taken out."""
    data, random = bytearray(data), draw(st.randoms(use_true_random=True))
    for _ in range(random.choice([1, 1, 3])):
        at, token = random.randint(0, len(data)), random.choice([b"", *TOKENS])
        data[at : at + random.choice([0, 0, len(token), len(token), 9, len(data)])] = token
    return bytes(data)


def _slots(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from _slots(data[key])


@st.composite
def _with_odd_value(draw, keys):
    keys, random = copy.deepcopy(keys), draw(st.randoms(use_true_random=True))
    owner, key = random.choice(list(_slots(keys)))
    owner[key] = random.choice(random.choice([NUMBERS, NUMBERS, OTHERS]))
    return yaml.safe_dump(keys).encode()


def spoiled_yaml(keys):
    return _with_odd_value(keys) | damaged(yaml.safe_dump(keys).encode())


def assert_finite_or_refused(read, *arguments):
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        try:
            values, refusal = read(*arguments), None
        except UsvSimError as error:
            values, refusal = 0.0, str(error)
    assert np.isfinite(values).all()
    assert refusal is None or len(refusal) > 15


def import_world(path, crs=None, **options):
    return build_world("test", [(str(path), Hints(crs))], Options(**options)).world


def write_raster(path, values, transform, crs="EPSG:4326", **profile):
    shape = {"height": values.shape[0], "width": values.shape[1], "count": 1, "dtype": values.dtype}
    with rasterio.open(path, "w", crs=crs, transform=transform, **shape, **profile) as out:
        out.write(values, 1)
    return path


def write_forecast(path, latitudes, longitudes, north=0.0, east=0.0, hours=(0, 1, 3)):
    with netcdf_file(path, "w") as out:
        for name, axis, unit in (
            ("time", hours, "hours since 2027-01-02 00:00"),
            ("lat", latitudes, "degrees_north"),
            ("lon", longitudes, "degrees_east"),
        ):
            out.createDimension(name, len(axis))
            variable = out.createVariable(name, "d", (name,))
            variable[:], variable.units = axis, unit
        for name, values in (("vo", north), ("uo", east)):
            variable = out.createVariable(name, "f", ("time", "lat", "lon"))
            variable[:], variable.units = values, "m s-1"
    return path
