"""Made-up projects that grow in one way each. Every unit of growth holds or inherits a fault, so
that no shortcut can pass over it.
"""

from __future__ import annotations

HEAD = "import copy\nimport torch\nfrom torch import nn\n"
MODEL = """
class Net0(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.layer = nn.Linear(width, width)
        self.scale = lambda x: 2 * x

    def forward(self, x):
        return self.scale(self.layer(x))
"""
HEIR = """
class Net{number}(Net{base}):
    def forward(self, x):
        return self.scale(self.layer(x)) + {number}
"""
BUILDER = """
def build{number}():
    net = Net0({number})
    net.shift = lambda x: x + {number}
    return copy.deepcopy(net)
"""


def files(count: int) -> dict[str, str]:
    source = HEAD + MODEL + BUILDER.format(number=1)
    return {f"part{number // 50}/net{number}.py": source for number in range(count)}


def functions(count: int) -> dict[str, str]:
    builders = "".join(BUILDER.format(number=number) for number in range(count))
    return {"net.py": HEAD + MODEL + builders}


def classes(depth: int) -> dict[str, str]:
    heirs = "".join(HEIR.format(number=number + 1, base=number) for number in range(depth - 1))
    return {"net.py": HEAD + MODEL + heirs}
