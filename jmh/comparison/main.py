"""Measures the chosen rows on each kind of server in turn, and reports."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

from . import cassandra_install, limits, plots
from .cassandra import Cassandra
from .millrace import Millrace
from .options import JMH, Options, parse
from .processes import say
from .results import Results, Row
from .runner import Runner
from .scenarios import SCENARIOS
from .servers import Servers
from .tables import markdown, number

KINDS: dict[str, type[Servers]] = {"millrace": Millrace, "cassandra": Cassandra}


def main() -> int:
    # Leaving through an exception stops the servers and deletes their data.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    options = parse([scenario.name for scenario in SCENARIOS])
    results = Results.read(options.read) if options.read else measure(options)
    print(markdown(results))
    if options.plots:
        plots.draw(results, options.plots)
    return int(any(row.went_wrong("millrace") for row in results.rows.values()))


def measure(options: Options) -> Results:
    options.millrace = options.millrace or build()
    if "cassandra" in options.servers:
        options.cassandra = cassandra_install.jars(options.cassandra)
    # The load generator, the commands and the procedures all inherit this core.
    os.sched_setaffinity(0, {options.client_core})
    chosen = [scenario for scenario in SCENARIOS if scenario.name in options.only]
    method = (
        f"Scale {options.scale:g}, seed {options.seed}, {options.memory_mb} MiB; "
        f"runs for each row: {options.runs} of {options.seconds:g} s."
    )
    rows = {scenario.name: Row(scenario.title) for scenario in chosen}
    results = Results(method, limits.measure(options), options.servers, rows)
    began = time.monotonic()
    for server in options.servers:
        own = [scenario for scenario in chosen if server == "millrace" or not scenario.millrace_only]
        with closing(Runner(KINDS[server], options).measure(own)) as outcomes:
            for scenario, outcome in outcomes:
                row = results.rows[scenario.name]
                if isinstance(outcome, str):
                    row.failures[server] = summary = outcome
                else:
                    row.outcomes[server] = outcome
                    summary = f"{number(outcome.figure)} {outcome.unit}, {number(outcome.cpu_us)} µs of CPU"
                say(f"{time.monotonic() - began:5.0f} s  {server} {scenario.name}: {summary}")
                if options.json:
                    results.save(options.json)
    return results


def build() -> str:
    """Gives the launcher itself, so that no check for stale sources is timed."""
    subprocess.run([JMH.parent / "dist" / "run", "--help"], stdout=subprocess.DEVNULL, check=True)
    return str(max(JMH.parent.glob("dist/target/millrace-*/bin/millrace"), key=os.path.getmtime))
