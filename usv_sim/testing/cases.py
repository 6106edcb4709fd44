"""The runs of a sweep: every scenario, with every listed value, at every seed."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from usv_sim.config.keys import split_setting, value_of
from usv_sim.errors import ConfigError
from usv_sim.physics.spectra import random_stream

MAX_RUNS = 10_000_000
_NUMBER = r"([-+]?\d*\.?\d+(?:e[-+]?\d+)?)"


class Variation(NamedTuple):
    """Of one key: listed values as the user typed them, or a range to draw from."""

    key: str
    values: tuple[str, ...]
    span: tuple[float, float] | None = None

    @classmethod
    def parse(cls, text: str) -> "Variation":
        key, values = split_setting(text)
        if found := re.fullmatch(rf"{_NUMBER}\s*\.\.\s*{_NUMBER}", values, re.I):
            low, high = map(float, found.groups())
            if not -math.inf < low < high < math.inf:
                raise ConfigError(f"In '{text}', the range should run from low to high.")
            return cls(key, (), (low, high))
        try:
            # Split at the commas that are outside brackets and quotes.
            items: Any = yaml.compose(listed := f"[{values}]", yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            raise ConfigError(f"In '{text}', the values should be as in A,B,C or LOW..HIGH.") from None
        texts = (
            item.value if isinstance(item, yaml.ScalarNode) else listed[item.start_mark.index : item.end_mark.index]
            for item in items.value
        )
        return cls(key, tuple(dict.fromkeys(texts)))

    def drawn(self, seed: int) -> str:
        """It depends on the seed and the key alone, and has few enough digits to type."""
        low, high = self.span or (0, 0)
        digits = 4 - math.floor(math.log10(high - low))
        return str(min(max(round(random_stream(seed, "vary", self.key).uniform(low, high), digits), low), high))


class Case(NamedTuple):
    number: int
    scenario: int
    seed: int
    values: dict[str, str]

    @property
    def changes(self) -> dict[str, Any]:
        return {key: value_of(text) for key, text in self.values.items()} | {"seed": self.seed}

    @property
    def label(self) -> str:
        return ", ".join([f"seed {self.seed}", *(f"{key}={text}" for key, text in self.values.items())])


class Cases:
    def __init__(self, first_seeds: list[int], seeds: int, variations: list[Variation]) -> None:
        self._first_seeds, self._seeds, self.variations = first_seeds, seeds, variations
        keys = [variation.key.lower() for variation in variations]
        if "seed" in keys or len(set(keys)) < len(keys):
            raise ConfigError("--vary takes each key once, and not the seed: for that there are --seed and --seeds.")
        self._listed = [variation for variation in variations if not variation.span]
        self.each = seeds * math.prod(len(variation.values) for variation in self._listed)
        if self.each * len(first_seeds) > MAX_RUNS:
            raise ConfigError(f"That is {self.each * len(first_seeds):,} runs, and the limit is {MAX_RUNS:,}.")

    def __len__(self) -> int:
        return self.each * len(self._first_seeds)

    def __getitem__(self, number: int) -> Case:
        scenario, rest = divmod(number, self.each)
        rest, seed = divmod(rest, self._seeds)
        seed += self._first_seeds[scenario]
        chosen = {}
        for variation in reversed(self._listed):
            rest, choice = divmod(rest, len(variation.values))
            chosen[variation.key] = variation.values[choice]
        return Case(
            number, scenario, seed, {v.key: v.drawn(seed) if v.span else chosen[v.key] for v in self.variations}
        )

    def samples(self) -> Iterator[dict[str, str]]:
        """Each listed value and each end of a range, beside the first of the others."""
        ends = {v.key: tuple(map(str, v.span)) if v.span else v.values for v in self.variations}
        first = {key: values[0] for key, values in ends.items()}
        return itertools.chain([first], (first | {key: value} for key, values in ends.items() for value in values[1:]))
