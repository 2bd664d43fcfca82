"""Runs the JMH benchmarks on two commits, and names each change beyond the error bars.

Exits with 1 if anything got worse, and with 2 if the two could not be compared.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .model import Failure
from .options import JMH
from .processes import run, say

ALLOCATION = "gc.alloc.rate.norm"
WORSE, BETTER, SAME, UNKNOWN = "REGRESSION", "better", "same", "no error bars"

# Background threads leave a steady trace of garbage, which is no benchmark's own.
LEAST_BYTES = 1

# One fork's error bars leave out how JVMs differ from start to start, and would name false regressions.
DEFAULTS = {"-f": "3", "-i": "4"}


@dataclass(frozen=True)
class Score:
    value: float
    error: float
    """Half of JMH's 99.9% confidence interval."""
    unit: str

    def __str__(self) -> str:
        return f"{self.value:,.2f} ± {self.error:,.2f} {self.unit}"


def scores(report: list[dict[str, Any]]) -> dict[str, Score]:
    """The time and the allocation of each benchmark in JMH's JSON."""
    found = {}
    for entry in report:
        parameters = (f"{name}={value}" for name, value in entry.get("params", {}).items())
        name = " ".join([".".join(entry["benchmark"].split(".")[-2:]), *parameters])
        for metric in filter(None, (entry["primaryMetric"], entry["secondaryMetrics"].get(ALLOCATION))):
            unit = metric["scoreUnit"]
            found[f"{name}, {unit}"] = Score(float(metric["score"]), float(metric["scoreError"]), unit)
    return found


def verdict(old: Score, new: Score) -> str:
    margin = old.error + new.error + (LEAST_BYTES if new.unit == "B/op" else 0)
    if math.isnan(margin):
        return UNKNOWN
    if abs(new.value - old.value) <= margin:
        return SAME
    return WORSE if (new.value > old.value) == new.unit.endswith("/op") else BETTER


def measure(commit: str, arguments: list[str]) -> dict[str, Score]:
    """Builds in a copy, so that the checkout stays as it is."""
    arguments = arguments + [word for pair in DEFAULTS.items() if pair[0] not in arguments for word in pair]
    say(f"Measuring {commit}")
    (JMH / "target").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="regress-", dir=JMH / "target") as directory:
        tree = Path(directory)
        run(["git", "-C", JMH.parent, "archive", f"--output={tree / 'tree.tar'}", commit])
        run(["tar", "-C", tree, "-xf", tree / "tree.tar"])
        command = [tree / "jmh" / "run", "-foe", "true", "-rf", "json", "-rff", "scores.json", *arguments]
        if subprocess.run(command, stdout=sys.stderr).returncode:
            raise Failure(f"the benchmarks of {commit} failed")
        return scores(json.loads((tree / "jmh" / "scores.json").read_text()))


def report(old: dict[str, Score], new: dict[str, Score]) -> int:
    """Prints a Markdown table, and gives the exit code."""
    verdicts = {name: verdict(old[name], score) for name, score in new.items() if name in old}
    print("| Benchmark | Old | New | Verdict |\n|---|---:|---:|---|")
    for name in old | new:
        print(f"| {name} | {old.get(name, '')} | {new.get(name, '')} | {verdicts.get(name, 'in one commit only')} |")
    worse = [name for name, found in verdicts.items() if found == WORSE]
    if worse:
        print("", *(f"Regression: {name}" for name in worse), sep="\n")
        return 1
    if not verdicts or UNKNOWN in verdicts.values():
        print("\nNo verdict: that needs benchmarks in both commits, and three iterations of each.")
        return 2
    print("\nNo regression.")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", help="a commit")
    parser.add_argument("new", help="another; changes that are not committed are left out")
    parser.add_argument("jmh", nargs=argparse.REMAINDER, help="arguments for JMH, such as Request -f 5")
    options = parser.parse_args()
    try:
        resolve = ["git", "-C", str(JMH), "rev-parse", "--verify", "--end-of-options"]
        commits = [run([*resolve, f"{name}^{{commit}}"]).strip() for name in (options.old, options.new)]
        return report(*(measure(commit, options.jmh) for commit in commits))
    except Failure as failure:
        say(str(failure))
        return 2
