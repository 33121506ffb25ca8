"""Under a real PyTorch: writes checkpoints of many kinds into the working directory, and prints as
JSON what `inspect` says of each beside what `torch.load` does, with and without its allow list."""

import argparse
import collections
import datetime
import decimal
import fractions
import functools
import json
import pathlib
import pickle
import random
import re
import subprocess
import sys
import types
import uuid
import warnings
import zipfile
from pathlib import Path

import numpy as np
import torch
from forked import failure
from torch import nn

NAMES_IN_A_FILE = 500
OWN_CODE = """
import collections, dataclasses, enum, torch

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.BatchNorm1d(2))
        self.activation = torch.nn.functional.gelu

@dataclasses.dataclass
class Options:
    rate: float = 0.1
    folder: object = None

class Mode(enum.Enum):
    FAST = "fast"

class Settings(dict):
    pass

class History(list):
    pass

class Tagged(torch.Tensor):
    pass

class Outer:
    class Inner:
        pass

Pair = collections.namedtuple("Pair", "left right")

def collate(batch):
    return batch
"""


def trained(make_scheduler=None):
    layer = nn.Linear(2, 2)
    optimizer = torch.optim.Adam(layer.parameters())
    layer(torch.ones(2)).sum().backward()
    optimizer.step()
    return make_scheduler(optimizer) if make_scheduler else optimizer


def holding(tensor, **fields):
    vars(tensor).update(fields)
    return tensor


def ring():
    items = []
    items.append((items,))
    return items[0]


def entries(own):
    schedulers = torch.optim.lr_scheduler
    dtypes = (torch.bfloat16, torch.bool, torch.complex64, torch.float8_e5m2)
    return {
        "plain": [1, -2.5, "é", None, True, (1, 2, 3, 4), 2**70, {1: {"a": []}}, torch.Size([1])],
        "weights": own.Net().state_dict(),
        "parameters": dict(own.Net().named_parameters()),
        "dtypes": [torch.zeros(2, dtype=dtype) for dtype in dtypes],
        "dtype": torch.bfloat16,
        "device": torch.device("cpu"),
        "layout": torch.strided,
        "tensor_class": torch.FloatTensor,
        "views": list(torch.ones(4, 4)),
        "empty_tensor": torch.ones(0),
        "sparse": [torch.eye(2).to_sparse(), torch.eye(2).to_sparse_csr()],
        "meta": torch.ones(2, device="meta"),
        "nested": torch.nested.nested_tensor([torch.ones(1), torch.ones(2)]),
        "quantized": torch.quantize_per_tensor(torch.ones(2), 0.1, 0, torch.qint8),
        "storage": torch.ones(2).untyped_storage(),
        "tensor_with_path": holding(torch.ones(1), source=pathlib.Path("a")),
        "subclass": torch.ones(1).as_subclass(own.Tagged),
        "lazy": nn.LazyLinear(2).state_dict(),
        "optimizer_state": trained().state_dict(),
        "steps": trained(lambda it: schedulers.MultiStepLR(it, [1])).state_dict(),
        "cycle": trained(lambda it: schedulers.OneCycleLR(it, 0.1, 10)).state_dict(),
        "optimizer": trained(),
        "scheduler": trained(lambda it: schedulers.StepLR(it, 1)),
        "model": own.Net(),
        "transformer": nn.TransformerEncoderLayer(4, 2, 4),
        "recurrent": nn.LSTM(2, 2),
        "layer_class": nn.ReLU,
        "function": own.collate,
        "native_function": torch.relu,
        "method": own.Net().eval,
        "partial": functools.partial(nn.LayerNorm, eps=0.1),
        "version": torch.__version__,
        "namespace": argparse.Namespace(folder=pathlib.Path("runs"), rate=0.1),
        "simple_namespace": types.SimpleNamespace(a=1),
        "pure_path": pathlib.PureWindowsPath("a"),
        "dataclass": own.Options(folder=pathlib.Path("a")),
        "enum": own.Mode.FAST,
        "named_tuple": own.Pair(1, 2),
        "inner_class": own.Outer.Inner(),
        "dict_subclass": own.Settings(a=1),
        "list_subclass": own.History([1]),
        "numbers": [np.float64(1), np.float32(1), np.int64(1), np.bool_(True), np.str_("ab")],
        "arrays": [np.ones(3), np.arange(2, dtype="uint8"), np.array(["a"]), np.array([None])],
        "empty_array": np.ones(0),
        "records": np.zeros(1, dtype=[("a", "i2"), ("b", "f2")]),
        "numpy_type": np.float32,
        "numpy_state": np.random.get_state(),
        "numpy_random": np.random.RandomState(0),
        "numpy_generator": np.random.default_rng(0),
        "random_state": random.getstate(),
        "random": random.Random(0),
        "set": {1},
        "frozenset": frozenset([1]),
        "complex": 1j,
        "bytes": b"\xff",
        "no_bytes": b"",
        "bytearray": bytearray(b"a"),
        "range": range(2),
        "slice": slice(2),
        "counter": collections.Counter("aab"),
        "defaultdict": collections.defaultdict(list, a=[1]),
        "empty_defaultdict": collections.defaultdict(int),
        "deque": collections.deque([1]),
        "times": [datetime.datetime.now(datetime.timezone.utc), datetime.date.today()],
        "exact": [decimal.Decimal(1), fractions.Fraction(1, 2), uuid.uuid4()],
        "pattern": re.compile("a"),
        "exception": ValueError("a"),
        "huge_number": 1 << 4000,
        "ring": ring(),
        "key": {own.Mode.FAST: 1},
    }


def repack(name, keep=lambda member: True, prefix="weights/"):
    with zipfile.ZipFile("weights.pt") as old, zipfile.ZipFile(name, "w", 8) as new:
        for member in filter(keep, old.namelist()):
            new.writestr(prefix + member.partition("/")[2], old.read(member))


def write_files(own):
    for name, value in entries(own).items():
        torch.save({"epoch": 1, "entry": value}, f"{name}.pt")
    weights = own.Net().state_dict()
    for name, value in {"weights": weights, "model": own.Net(), "number": np.float64(1)}.items():
        torch.save(value, f"legacy_{name}.pt", _use_new_zipfile_serialization=False)
    for protocol in range(1, 6):
        torch.save(weights, f"protocol_{protocol}.pt", pickle_protocol=protocol)
        Path(f"pickle_{protocol}.pt").write_bytes(pickle.dumps(weights, protocol))
    torch.save({"entry": b"a"}, "protocol_3_bytes.pt", pickle_protocol=3)
    torch.save(weights, "legacy_4.pt", pickle_protocol=4, _use_new_zipfile_serialization=False)
    torch.jit.script(nn.Linear(2, 2)).save("scripted.pt")
    repack("deflated.pt")
    repack("no_folder.pt", prefix="")
    repack("no_data.pt", lambda member: not member.endswith("data/0"))
    repack("no_version.pt", lambda member: not member.endswith("/version"))
    for name in ("weights", "legacy_weights"):
        whole = Path(f"{name}.pt").read_bytes()
        for size in (0, 30, len(whole) // 2, len(whole) - 1):
            Path(f"cut_{name}_{size}.pt").write_bytes(whole[:size])


def names_allowed():
    """Whether the loader takes each name that it lists, and each public one of some modules."""
    from torch._weights_only_unpickler import _get_allowed_globals

    modules = ("builtins", "collections", "torch", "torch._utils", "torch.cuda", "torch.sparse")
    # A pickle never has an alias, such as `IOError`.
    names = {
        f"{module}.{name}"
        for module in modules
        for name, value in vars(sys.modules[module]).items()
        if not isinstance(value, type) or (value.__module__, value.__name__) == (module, name)
    }
    listed = set(_get_allowed_globals())
    if hasattr(torch.serialization, "get_safe_globals"):
        added = torch.serialization.get_safe_globals()
        listed |= {f"{it.__module__}.{it.__name__}" for it in added}
    names = sorted(names | set(_get_allowed_globals()))
    lines = ["\n".join(name.rsplit(".", 1)).encode() for name in names]
    for start in range(0, len(lines), NAMES_IN_A_FILE):
        named = b"\nc".join(lines[start : start + NAMES_IN_A_FILE])
        with zipfile.ZipFile(f"names_{start}.zip", "w") as archive:
            archive.writestr("a/version", "3")
            archive.writestr("a/data.pkl", b"\x80\x02](c" + named + b"\ne.")
    return {name: name in listed for name in names}


def inspect(program, *files):
    version = ".".join(torch.__version__.split(".")[:2])
    command = [program, "inspect", "--torch-version", version, "--output-format", "json", *files]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["files"]


def main(program):
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    allowed = names_allowed()
    Path("own.py").write_text(OWN_CODE)
    sys.path.insert(0, "")
    write_files(__import__("own"))
    files = inspect(program, *sorted(map(str, Path().glob("*.pt"))))
    for file in files:
        path, lines = file["path"], file["allow_list"]
        file["raised"] = failure(lambda path=path: torch.load(path))
        file["raised_strictly"] = failure(lambda path=path: torch.load(path, weights_only=True))
        file["raised_with_list"] = lines and failure(lambda lines=lines: exec(lines, {}))
    named = inspect(program, *Path().glob("names_*.zip"))
    refused = {obstacle["name"] for file in named for obstacle in file["obstacles"]}
    misjudged = [name for name, is_allowed in allowed.items() if is_allowed == (name in refused)]
    print(json.dumps({"files": files, "names": len(allowed), "misjudged": misjudged}))


if __name__ == "__main__":
    main(sys.argv[1])
