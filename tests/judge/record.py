"""Where the cases are, and the record of what PyTorch did with each."""

from __future__ import annotations

import json
from pathlib import Path

# Operation to its exception, or to None where it worked.
Verdicts = dict[str, "str | None"]
# Case name to PyTorch version to verdicts.
Record = dict[str, dict[str, Verdicts]]

CASES = Path(__file__).resolve().parents[1] / "cases"
RECORD_NAME = "observed.json"


def find_cases(folder: Path) -> dict[str, Path]:
    """Case name to entry file: FAMILY/NAME.py, or FAMILY/NAME/main.py."""
    single = {f"{p.parent.name}/{p.name}": p for p in folder.glob("*/*.py")}
    several = {f"{p.parent.parent.name}/{p.parent.name}": p for p in folder.glob("*/*/main.py")}
    return dict(sorted({**single, **several}.items()))


def is_wanted(name: str, parts: list[str]) -> bool:
    return not parts or any(part in name for part in parts)


def read_record(folder: Path) -> Record:
    path = folder / RECORD_NAME
    return dict(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else {}


def write_record(folder: Path, record: Record) -> None:
    draft = folder / f"{RECORD_NAME}.new"
    draft.write_text(json.dumps(record, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    draft.replace(folder / RECORD_NAME)
