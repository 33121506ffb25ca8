"""Write the rule files as a C table, so that the program needs no files beside it.

Usage: embed_queries.py OUTPUT.c FILE ...
"""

from __future__ import annotations

import sys
from pathlib import Path

BYTES_PER_LINE = 24


def c_array(name: str, content: bytes) -> str:
    """An array and not a literal, because C promises only 4,095 bytes for those."""
    numbers = [str(byte) for byte in content + b"\0"]
    lines = (
        ",".join(numbers[start : start + BYTES_PER_LINE])
        for start in range(0, len(numbers), BYTES_PER_LINE)
    )
    return f"static const unsigned char {name}[] = {{\n" + ",\n".join(lines) + "};\n"


def embed(output: Path, files: list[Path]) -> None:
    arrays = [c_array(f"file_{i}", file.read_bytes()) for i, file in enumerate(files)]
    rows = [f'  {{"{file.name}", (const char *)file_{i}}},\n' for i, file in enumerate(files)]
    table = "const EmbeddedFile embedded_queries[] = {\n" + "".join(rows) + "  {0, 0}};\n"
    output.write_text('#include "syntax/rules.h"\n' + "".join(arrays) + table)


if __name__ == "__main__":
    embed(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
