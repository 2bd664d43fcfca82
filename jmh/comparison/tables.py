"""The results as Markdown."""

from collections.abc import Iterator

from . import perf
from .model import Outcome
from .results import Results

BYTES_WORTH_SHOWING = 100e6
KERNEL_ENTRY_US = 0.5


def markdown(results: Results) -> str:
    parts = [results.method, _speeds(results), _notes(results), _limits(results), _bytes(results), _kernel(results)]
    return "\n\n".join(filter(None, parts))


def number(value: float | None, unit: str = "") -> str:
    """With three digits, or as a whole number."""
    if value is None:
        return ""
    digits = 0 if value >= 100 or not value else 1 if value >= 10 else 2 if value >= 0.1 else 3
    return f"{value:,.{digits}f}{unit}"


def _speeds(results: Results) -> str:
    both = len(results.servers) == 2
    names = [server.capitalize() for server in results.servers]
    heads = [*names, *["Gain"] * both, *(f"{name} p99, ms" for name in names)]
    heads += [*(f"{name} CPU, µs" for name in names), *["CPU gain"] * both]
    lines = []
    for row in results.rows.values():
        outcomes = [row.outcomes.get(server) for server in results.servers]
        pair = row.pair()
        lines.append([
            row.title,
            *(number(each.figure, f" {each.unit}") if each else "" for each in outcomes),
            *[number(pair[0].gain_over(pair[1]), "×") if pair else ""] * both,
            *(number(_ratio(each.p99_us, 1000)) if each else "" for each in outcomes),
            *(number(each.cpu_us) if each else "" for each in outcomes),
            *[number(_ratio(pair[1].cpu_us, pair[0].cpu_us), "×") if pair else ""] * both,
        ])
    return _table(["Row", *heads], lines)


def _notes(results: Results) -> str:
    """A note that many rows share is given once."""
    places: dict[str, list[str]] = {}
    for name, row in results.rows.items():
        notes = [(server, f"failed: {' '.join(reason.split())[:300]}") for server, reason in row.failures.items()]
        for server, outcome in row.outcomes.items():
            notes += [(server, note) for note in outcome.notes + [f"{outcome.faults:,} faults"] * (outcome.faults > 0)]
        for server, note in notes:
            places.setdefault(f"{server.capitalize()}: {note}", []).append(f"`{name}`")
    return "\n".join(f"- {note} ({', '.join(names)})." for note, names in places.items())


def _limits(results: Results) -> str:
    limits = results.limits
    return (
        f"With no database, loopback carried {number(limits.socket_bytes / 1e6)} MB/s and the disk took "
        f"{number(limits.disk_bytes / 1e6)} MB/s. A synced write of 4 KiB had a p90 of {number(limits.sync_p90_us)} µs."
    )


def _bytes(results: Results) -> str:
    lines, limits = [], results.limits
    for title, outcome in _outcomes(results):
        usage = outcome.usage
        moved = (outcome.socket_bytes, usage.disk_read_bytes, usage.disk_written_bytes)
        if max(moved) > BYTES_WORTH_SHOWING * usage.seconds:
            sockets, read, written = (count / usage.seconds for count in moved)
            lines.append([
                title,
                *(number(rate / 1e6) for rate in (sockets, read, written)),
                f"{sockets / limits.socket_bytes:.0%}",
                f"{written / limits.disk_bytes:.0%}",
            ])
    return _table(["MB/s", "Client sockets", "Read from disk", "Written to disk", "Of loopback", "Of the disk"], lines)


def _kernel(results: Results) -> str:
    counted = [(title, outcome) for title, outcome in _outcomes(results) if outcome.events is not None]
    lines = []
    for title, outcome in counted:
        events, usage = outcome.events or {}, outcome.usage
        calls, faults = events.get(perf.SYSTEM_CALLS), usage.page_faults / max(1, outcome.operations)
        dearer = None if calls is None else _ratio(100 * KERNEL_ENTRY_US * (calls + faults), outcome.cpu_us)
        lines.append([
            title,
            *map(number, (calls, events.get(perf.CONTEXT_SWITCHES), faults)),
            number(_ratio(100 * usage.kernel_seconds, usage.cpu_seconds), "%"),
            number(dearer, "%"),
            number(_ratio(events.get(perf.INSTRUCTIONS), events.get(perf.CYCLES))),
            number(events.get(perf.ICACHE_MISSES)),
        ])
    heads = ["For each request", "System calls", "Context switches", "Page faults", "CPU in the kernel"]
    heads += [f"More CPU at {KERNEL_ENTRY_US} µs more an entry", "Instructions a cycle", "Instruction-cache misses"]
    missing = [event for event in perf.EVENTS if any(event not in (outcome.events or {}) for _, outcome in counted)]
    remark = f"\n\n`perf` could not count these on this machine: {', '.join(missing)}." if missing else ""
    return _table(heads, lines) + remark


def _outcomes(results: Results) -> Iterator[tuple[str, Outcome]]:
    for row in results.rows.values():
        for server, outcome in row.outcomes.items():
            yield f"{row.title}: {server.capitalize()}", outcome


def _ratio(above: float | None, below: float | None) -> float | None:
    return above / below if above is not None and below else None


def _table(heads: list[str], lines: list[list[str]]) -> str:
    """Leaves out the columns that are empty."""
    kept = [index for index in range(len(heads)) if any(line[index] for line in lines)]
    rule = ["---", *["---:"] * len(heads)]
    return "\n".join(f"| {' | '.join(line[index] for index in kept)} |" for line in [heads, rule, *lines] if kept)
