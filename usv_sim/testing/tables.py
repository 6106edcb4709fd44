"""A sweep's outcomes for other programs: JUnit XML for CI, and CSV for pandas or a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from usv_sim.errors import ConfigError
from usv_sim.testing.journal import Journal
from usv_sim.testing.sweep import Sweep

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=@]|[\t\r]|\s*[-+](?![\d.]+(e[-+]?\d+)?$)")


@contextmanager
def whole_file(path: Path) -> Iterator[TextIO]:
    """It takes the place of the old one only once it is complete."""
    scratch = path.with_name(f".{path.name}.part")
    try:
        with scratch.open("w", encoding="utf-8", errors="replace", newline="") as file:
            yield file
        scratch.replace(path)
    except OSError as error:
        raise ConfigError(f"{path} cannot be written: {error.strerror}. The same command resumes the sweep.") from None
    finally:
        scratch.unlink(missing_ok=True)


def write_junit(sweep: Sweep, journal: Journal, path: Path) -> None:
    """A suite for each scenario, and a test for each run."""
    with whole_file(path) as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n<testsuites>\n')
        for number, source in enumerate(sweep.sources):
            counts = journal.counts(number)
            totals = f'tests="{sum(counts.values())}" failures="{counts["failed"]}" errors="{counts["error"]}"'
            file.write(_NOT_XML.sub("?", f"<testsuite name={quoteattr(source)} {totals}>\n"))
            for outcome in journal.outcomes(number):
                case = sweep.cases[outcome.number]
                test = Element("testcase", classname=source, name=case.label)
                if outcome.status != "passed":
                    lines = outcome.message.splitlines()
                    summary = lines[-1] if outcome.error.startswith("Traceback") else lines[0]
                    problem = SubElement(test, "error" if outcome.error else "failure", message=summary)
                    problem.text = f"{outcome.message}\n{sweep.replay_command(case)}"
                file.write(_NOT_XML.sub("?", tostring(test, "unicode")) + "\n")
            file.write("</testsuite>\n")
        file.write("</testsuites>\n")


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run what looks like a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def write_table(sweep: Sweep, journal: Journal, path: Path) -> None:
    """A row for each run."""
    scenarios, fields = range(len(sweep.sources)), ("passed", "value", "step")
    checks = list(
        dict.fromkeys(result.name for n in scenarios for outcome in journal.outcomes(n) for result in outcome.results)
    )
    keys = [variation.key for variation in sweep.cases.variations]
    with whole_file(path) as file:
        writer = csv.writer(file)
        columns = [f"{name}.{field}" for name in checks for field in fields]
        writer.writerow(
            map(_as_text, ["scenario", "seed", *keys, "status", "time", *columns, "state_hash", "message", "replay"])
        )
        for outcome in (outcome for number in scenarios for outcome in journal.outcomes(number)):
            case, results = sweep.cases[outcome.number], {result.name: result for result in outcome.results}
            row = [sweep.sources[case.scenario], case.seed, *case.values.values(), outcome.status, outcome.time]
            row += [getattr(results.get(name), field, None) for name in checks for field in fields]
            writer.writerow(map(_as_text, [*row, outcome.state_hash, outcome.message, sweep.replay_command(case)]))
