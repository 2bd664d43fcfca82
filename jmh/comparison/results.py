"""All the figures of a comparison, and their JSON form."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .limits import Limits
from .model import Outcome
from .usage import Usage


@dataclass
class Row:
    title: str
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    """Both are by server."""

    def went_wrong(self, server: str) -> bool:
        return server in self.failures or (server in self.outcomes and self.outcomes[server].faults > 0)

    def pair(self) -> tuple[Outcome, Outcome] | None:
        """Millrace's outcome and Cassandra's, if there are both."""
        return (self.outcomes["millrace"], self.outcomes["cassandra"]) if len(self.outcomes) == 2 else None


@dataclass
class Results:
    method: str
    limits: Limits
    servers: list[str]
    rows: dict[str, Row]

    def save(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

    @staticmethod
    def read(file: Path) -> Results:
        saved = json.loads(file.read_text(encoding="utf-8"))
        rows = {name: Row(**row) for name, row in saved["rows"].items()}
        for name, row in rows.items():
            for server, outcome in saved["rows"][name]["outcomes"].items():
                row.outcomes[server] = Outcome(**outcome | {"usage": Usage(**outcome["usage"])})
        return Results(saved["method"], Limits(**saved["limits"]), saved["servers"], rows)
