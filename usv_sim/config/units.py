"""Units other than SI, as files and instruments name them."""

import re

KNOT = 1852 / 3600  # m/s

_METRES_PER_UNIT = {
    r"m|met(er|re)s?": 1.0,
    r"us.?survey.?f(oo|ee)t|ftus|us.?ft|foot.?us": 1200 / 3937,
    r"ft|f(oo|ee)t|international.f(oo|ee)t": 0.3048,
    r"fathoms?|fm": 1.8288,
    r"cm|centimet(er|re)s?": 0.01,
    r"dm|decimet(er|re)s?": 0.1,
    r"mm|millimet(er|re)s?": 0.001,
}


def metres_per(unit: str) -> float | None:
    return next((size for names, size in _METRES_PER_UNIT.items() if re.fullmatch(names, unit.strip().lower())), None)
