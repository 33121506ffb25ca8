"""asdict() leaves a path as it is."""

import dataclasses

import torch


from pathlib import Path
@dataclasses.dataclass
class Cfg:
    out: Path = Path("runs")  # culprit
def main():
    torch.save({"cfg": dataclasses.asdict(Cfg())}, "c.pt")  # culprit
    torch.load("c.pt")  # culprit
