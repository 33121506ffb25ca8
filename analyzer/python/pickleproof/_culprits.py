"""The answer of `why`, and how it is shown in a terminal and in a notebook."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass

MAX_SHOWN = 20
DEEDS = {
    "deepcopy": "deep-copied",
    "pickle": "pickled",
    "send": "sent to a spawned process",
    "load": "loaded with `weights_only=True`",
}


@dataclass(frozen=True)
class Culprit:
    """One part of an object at which an operation fails."""

    path: str
    """An expression that gives the part: `model.decoder.rnn.hidden[0]`."""
    reason: str
    """What the part is, and what is wrong with that."""
    origin: str | None
    """Where the function or class was defined, or which operation made the tensor."""
    rule: str
    """The rule whose page has the cure; `pickleproof explain RULE` prints it."""
    raises: str
    """The exception that the operation meets there."""

    def __str__(self) -> str:
        lines = [f"{self.path}: {self.reason}", self.origin, f"raises {self.raises}"]
        return "\n    ".join([*filter(None, lines), f"cure: pickleproof explain {self.rule}"])


def as_html(text: str) -> str:
    return re.sub("`([^`]*)`", r"<code>\1</code>", html.escape(text))


class Culprits(list[Culprit]):
    """A list of culprits, in the order in which the operation would meet them."""

    def __init__(self, culprits: Iterable[Culprit], name: str, operation: str) -> None:
        super().__init__(culprits)
        self._subject = name
        self._deed = DEEDS[operation]

    def _heading(self) -> str:
        if not self:
            return f"`{self._subject}` can be {self._deed}."
        count = "1 culprit" if len(self) == 1 else f"{len(self)} culprits"
        shown = f", of which these are the first {MAX_SHOWN}" if len(self) > MAX_SHOWN else ""
        return f"`{self._subject}` cannot be {self._deed}: {count}{shown}."

    def __repr__(self) -> str:
        return "\n\n".join([self._heading(), *map(str, self[:MAX_SHOWN])])

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: str) -> str:
            inner = "".join(f'<{tag} style="text-align: left">{cell}</{tag}>' for cell in cells)
            return f"<tr>{inner}</tr>"

        rows = "".join(
            row(
                "td",
                f"<code>{html.escape(culprit.path)}</code>",
                f"{as_html(culprit.reason)}<br><small>{html.escape(culprit.raises)}</small>",
                as_html(culprit.origin or ""),
                as_html(f"`pickleproof explain {culprit.rule}`"),
            )
            for culprit in self[:MAX_SHOWN]
        )
        table = f"<table>{row('th', 'path', 'reason', 'origin', 'cure')}{rows}</table>"
        return f"<p>{as_html(self._heading())}</p>{table if self else ''}"
