"""Calls the public functions of PyTorch and NumPy, and prints flow/library/probed.h.

    PYTHON analyzer/tools/probe_libraries.py > analyzer/flow/library/probed.h

PYTHON has the newest PyTorch that the analyzer knows. Each function is called with every list of
sample arguments below, and is sorted by what the calls that work give. A function that no sample
fits, or whose results differ in kind, is left out and so stays unknown to the analyzer.
"""

from __future__ import annotations

import importlib
import inspect
import os
import pkgutil
import re
import sys
import tempfile
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

np: Any = importlib.import_module("numpy")
torch: Any = importlib.import_module("torch")
fakes: Any = importlib.import_module("torch._subclasses.fake_tensor")

Function = Callable[..., Any]
Arguments = tuple[Any, ...]

GROUPS = {
    "COMPUTES": "The result hangs on the graph of each operand.",
    "MIXES": "The same, and the operands must be on one device.",
    "MIXES_AND_REDUCES": "The same, and the result may be a scalar.",
    "MAPS": "The result hangs on the graph of the first operand, and is no scalar unless that is.",
    "EXPANDS": "The same, and it is no scalar in any case.",
    "REDUCES": "The same, and it may be a scalar. So may each of several results.",
    "SELECTS": "Values on the graph, and their indices.",
    "SELECTS_OR_REDUCES": "The same along a dimension, and otherwise one tensor.",
    "PASSES": "The result is the operand itself.",
    "DETACHES": "The result is on no graph.",
    "DETACHES_AND_REDUCES": "The same, and it may be a scalar.",
    "COMPARES": "The result is on no graph, and the operands must be on one device.",
    "CREATES_LIKE": "A new tensor, by default on the device of the operand.",
    "CREATES": "A new tensor of a given size, which may be that of a scalar.",
    "CREATES_SIZED": "A new tensor that is never a scalar.",
    "COPIES_DATA": "A new tensor with the given data.",
    "ADOPTS_DATA": "The same, but a tensor stays on its graph.",
    "CHANGES": "The receiver joins the graph of the other operands.",
    "CHANGES_AND_MIXES": "The same, and they must be on its device.",
    "CHANGES_ALONE": "The receiver changes in place, and joins no graph.",
    "ARRAYS": "One of NumPy's arrays, or several.",
    "ARRAYS_OR_TENSORS": "The same, but of a tensor it gives a tensor.",
    "VALUES": "One of NumPy's arrays or scalars.",
    "VALUES_OR_TENSORS": "The same, but of a tensor it gives a tensor.",
    "ARRAYS_FROM_1": "A plain number, but an array with `size` or with one argument.",
    "ARRAYS_FROM_2": "The same, with two.",
    "ARRAYS_FROM_3": "The same, with three.",
    "ARRAYS_FROM_4": "The same, with four.",
}

# In a sample, "2x2" is a tensor of that shape, and so are these words.
WITHOUT_GRADIENTS = {"mask", "index", "indices"}
S, V, M, B, C, D = "", "2", "2x2", "2x2x2", "2x2x2x2", "2x2x2x2x2"
WITH_TENSORS: list[Arguments] = [
    *((one,) for one in (S, V, M, B, C)),
    *((one, other) for one, other in ((V, V), (M, M), (M, V), (B, B), (C, C), (D, D), (S, M))),
    *[(M, M, M), (V, M, V), (M, V, V), (M, B, B), (B, B, B), (M, M, B), (M, M, 0.5), (M, (2,), V)],
    *[([M, M],), ([V, V],), ("ij,jk", M, M), (M, "mask"), (M, "mask", 0.5), (M, "mask", M)],
    *[("mask", M, M), (M, 0, "index"), (M, 0, "index", M), (M, 0, "indices"), (M, "index")],
    *[(M, 0, "indices", M), (M, "indices"), (M, ("index",), M), ("index", M), ("index",)],
    *[(S, 0), (V, 0), (V, 1), (M, 0), (M, 1), (M, 2), (M, 0.5), (M, 0, 1), (M, 0, 0, 1)],
    *[
        (V, 0, 1, 1),
        (S, (1, 1)),
        (M, (1, 0)),
        (M, (2, 2)),
        (M, 0, (1, 2)),
        ("complex",),
        ("3", "3"),
    ],
    *[("1",), (V, 0, 0), (M, 1, V, V), (M, (2, 2), 0.5), ("index", "index"), ("mask", "mask")],
]
WITHOUT_TENSORS: list[Arguments] = [(3,), (3, 3), (0, 1, 3), ((2, 2),), ((2, 2), 0.5)]
ROW, SQUARE = [0.25, 0.5, 0.75], [[0.75, 0.25], [0.25, 0.5]]
WITH_NUMBERS: list[Arguments] = [
    *[(0.5,), (3,), (ROW,), (SQUARE,), ([1, 2],), (["1 2", "3 4"],), (0.5, 0.5), (3, 2), (ROW, 1)],
    *[(ROW, ROW), (SQUARE, SQUARE), (SQUARE, 0), (SQUARE, 0, 1), (0.5, 0, 1), (0.5, ROW, ROW)],
    *[(0.5, 1, 3), (ROW, ROW, 1), (ROW, 0, 1), ("ij->j", SQUARE), (b"12345678",), (ROW, "float32")],
    *[("i,i", ROW, ROW), (ROW, (3, 1))],
]
DRAWS: list[Arguments] = [(), (2,), (2, 3), (2, 3, 4), (2, 0.5, 4), (2, 3, 4, 5)]
# These read or write files and settings, or run for minutes.
NOT_CALLED = "save load fromfile tofile dump test info show_ set seed printoptions from_file"
PACKAGES = """asyncio concurrent ctypes email html http importlib json logging unittest urllib xml
    xml.dom xml.etree xml.sax torch.ao.nn torch.backends torch.distributed torch.nn.attention"""
# Older releases of NumPy, which projects still use, give a plain number.
CHANGED = ("numpy.count_nonzero",)


def attempt(function: Function, *arguments: Any, **keywords: Any) -> Any:
    try:
        return function(*arguments, **keywords)
    except Exception:
        return None


def made(sample: Any, make: Callable[[str], Any]) -> Any:
    if isinstance(sample, (list, tuple)):
        return type(sample)(made(item, make) for item in sample)
    return make(sample) if isinstance(sample, str) and "," not in sample else sample


def tensors(
    sample: Arguments, on_graph: slice, device_of: Callable[[int], str] | None = None
) -> Any:
    """The sample's arguments. Both options pick among its tensors by their positions."""
    position = -1

    def make(word: str) -> Any:
        nonlocal position
        position += 1
        device = device_of(position) if device_of else "cpu"
        if word in WITHOUT_GRADIENTS:
            size = (2,) if word == "index" else (2, 2)
            return torch.ones(size, dtype=torch.bool if word == "mask" else int, device=device)
        shape = (2, 2) if word == "complex" else tuple(int(n) for n in word.split("x") if n)
        dtype = torch.complex64 if word == "complex" else torch.float32
        tensor = torch.full(shape, 0.25, dtype=dtype, device=device)
        if shape == (2, 2) and not device_of:
            tensor += torch.eye(2) / 2
        return tensor.requires_grad_().clone() if position in range(9)[on_graph] else tensor

    return made(sample, make)


def words_in(sample: Arguments) -> list[str]:
    words: list[str] = []
    made(sample, words.append)
    return words


def parts(result: Any, kinds: Any) -> list[Any]:
    """The result or its items, if they are all of these kinds."""
    items = list(result) if isinstance(result, (list, tuple)) else [result]
    return items if all(isinstance(item, kinds) for item in items) else []


def on_graph(result: Any) -> bool:
    return any(part.grad_fn is not None for part in parts(result, torch.Tensor))


def first_tensor(arguments: Any) -> Any:
    for argument in arguments:
        found = first_tensor(argument) if isinstance(argument, list) else argument
        if isinstance(found, torch.Tensor):
            return found
    return None


def mixes(function: Function, samples: list[Arguments]) -> bool:
    """Whether no operand may stay on the CPU. Fake tensors check that as an accelerator does."""
    refused = []
    with fakes.FakeTensorMode():
        for sample in samples:
            words = words_in(sample)
            for odd in range(len(words) if len(words) > 1 and S not in words else 0):
                devices = ["cpu" if i == odd else "mps" for i in range(len(words))]
                try:
                    function(*tensors(sample, slice(0), devices.__getitem__))
                    return False
                except Exception as error:
                    refused.append(bool(re.search("same device|different devices", str(error))))
    return any(refused)


def creation_group(function: Function) -> str | None:
    copy = attempt(function, ROW)
    if isinstance(copy, torch.Tensor) and copy.tolist() == ROW:
        kept = on_graph(attempt(function, *tensors((V,), slice(None))))
        return "ADOPTS_DATA" if kept else "COPIES_DATA"
    results = [attempt(function, *sample, device="cpu") for sample in WITHOUT_TENSORS]
    created = [result for result in results if isinstance(result, torch.Tensor)]
    if not created or not all(
        tensor.dim() and tensor.layout == torch.strided for tensor in created
    ):
        return None
    scalars = parts(attempt(function, ()), torch.Tensor)
    scalars = scalars or parts(attempt(function, (), 0.5), torch.Tensor)
    return "CREATES" if scalars else "CREATES_SIZED"


def tensor_group(function: Function, is_in_place: bool) -> str | None:
    runs = []
    for sample in WITH_TENSORS:
        arguments = tensors(sample, slice(None))
        result = attempt(function, *arguments)
        if parts(result, torch.Tensor):
            runs.append((sample, first_tensor(arguments), result))
    if not runs:
        return None
    samples = [sample for sample, _, _ in runs]
    is_joining = any(on_graph(attempt(function, *tensors(s, slice(1, None)))) for s in samples)
    is_mixing = mixes(function, samples)
    if is_in_place:
        return "CHANGES_AND_MIXES" if is_mixing else "CHANGES" if is_joining else "CHANGES_ALONE"
    if all(result is operand for _, operand, result in runs):
        return "PASSES"
    ranks = [(operand.dim(), parts(result, torch.Tensor)[0].dim()) for _, operand, result in runs]
    reduces = any(before and not after for before, after in ranks)
    if not any(on_graph(result) for _, _, result in runs):
        if parts(attempt(function, *tensors(samples[0], slice(0)), device="cpu"), torch.Tensor):
            return "CREATES_LIKE"
        return "DETACHES_AND_REDUCES" if reduces else "COMPARES" if is_mixing else "DETACHES"
    results = [result for sample, _, result in runs if not WITHOUT_GRADIENTS & {*words_in(sample)}]
    several = [result for result in results if not isinstance(result, torch.Tensor)]
    if any(len(result) == 2 and on_graph(result[0]) > on_graph(result[1]) for result in several):
        return "SELECTS" if len(several) == len(results) else "SELECTS_OR_REDUCES"
    if any(on_graph(result) and not all(map(on_graph, result)) for result in several):
        return None
    if is_mixing:
        return "MIXES_AND_REDUCES" if reduces else "MIXES"
    if is_joining:
        return "COMPUTES"
    if reduces:
        return "REDUCES"
    return "EXPANDS" if all(after for _, after in ranks) and not min(ranks)[0] else "MAPS"


def torch_group(name: str, function: Function) -> str | None:
    is_method = name.startswith("torch.Tensor.")
    if name.endswith("_") and not is_method:
        return None
    created = None if is_method else creation_group(function)
    group = created or tensor_group(function, name.endswith("_"))
    # Layers in the form of functions take optional weights, which the samples leave out.
    return "COMPUTES" if ".functional." in name and group in ("MAPS", "PASSES") else group


def is_numpy(result: Any) -> bool:
    return bool(parts(result, (np.ndarray, np.generic)))


def numpy_group(name: str, function: Function) -> str | None:
    if ".random." in name:
        for sample in DRAWS:
            if is_numpy(drawn := attempt(function, *sample)):
                return f"ARRAYS_FROM_{len(sample)}" if np.ndim(drawn) else "VALUES"
        return None
    samples = WITH_NUMBERS
    if ".ndarray." in name:
        samples = [(np.array(s[0]), *s[1:]) for s in samples if s[0] in (ROW, SQUARE)]
    outcomes = [(attempt(function, *sample), sample[0]) for sample in samples]
    results = [r for r, given in outcomes if r is not None and (r is not given or is_numpy(r))]
    if not results or not all(map(is_numpy, results)) or name in CHANGED:
        return None
    is_sized = all(part.ndim for result in results for part in parts(result, object))
    group = "ARRAYS" if is_sized else "VALUES"
    of_tensors = (attempt(function, torch.tensor(ROW), *rest) for rest in ((), (1,), (0, 1), (-1,)))
    return group + "_OR_TENSORS" * any(parts(result, torch.Tensor) for result in of_tensors)


def public(prefix: str, owner: Any) -> Iterator[tuple[str, Any]]:
    for name in dir(owner):
        is_called = not name.startswith(("_", *NOT_CALLED.split())) or name == "loadtxt"
        if is_called and callable(member := attempt(getattr, owner, name)):
            yield f"{prefix}.{name}", member


def functions() -> Iterator[tuple[str, Function]]:
    operators = {f for group in torch.overrides.get_overridable_functions().values() for f in group}
    for name, member in public("torch", torch):
        if member in operators or hasattr(torch._C._VariableFunctions, name.split(".")[1]):
            yield name, member
    for prefix in ("Tensor", "nn.functional", "linalg", "fft", "special", "signal.windows"):
        owner = torch.Tensor if prefix == "Tensor" else importlib.import_module(f"torch.{prefix}")
        yield from ((n, f) for n, f in public(f"torch.{prefix}", owner) if not inspect.isclass(f))
    owners = {"": np, ".linalg": np.linalg, ".fft": np.fft, ".random": np.random}
    owners[".ndarray"] = np.ndarray
    owners[".random.Generator"] = np.random.default_rng(0)
    owners[".random.RandomState"] = np.random.RandomState(0)
    for suffix, owner in owners.items():
        for name, member in public(f"numpy{suffix}", owner):
            if not inspect.isclass(member) or issubclass(member, (np.number, np.bool_)):
                yield name, member


def sort_in_child(pending: list[tuple[str, Function]], log: Path) -> None:
    """Logs each name before it is tried, so that one which crashes the process can be passed."""
    child = os.fork()
    if child:
        os.waitpid(child, 0)
        return
    os.chdir(log.parent)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    with log.open("a", buffering=1) as file:
        for name, function in pending:
            print(name, end=" ", file=file, flush=True)
            group = attempt(
                torch_group if name.startswith("torch") else numpy_group, name, function
            )
            print(group or "", file=file)
    os._exit(0)


def sorted_names() -> dict[str, list[str]]:
    everything = list(functions())
    lines: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        while len(lines) < len(everything):
            sort_in_child(everything[len(lines) :], log)
            lines = log.read_text().splitlines()
            log.write_text("".join(f"{line}\n" for line in lines))
    groups = defaultdict(list)
    for line in lines:
        name, _, group = line.partition(" ")
        groups[group].append(name)
    return groups


def submodules() -> Iterator[str]:
    """Those that `from package import name` gives, unless the package has put a function there."""
    for name in PACKAGES.split():
        package = importlib.import_module(name)
        for _, part, _ in pkgutil.iter_modules(package.__path__):
            if not part.startswith("_") and inspect.ismodule(getattr(package, part, package)):
                yield f"{name}.{part}"


def macro(name: str, dotted_names: list[str]) -> str:
    """The names in the form of a row of the table: "torch.{abs acos} torch.fft.{fft}"."""
    members = defaultdict(list)
    for dotted in dotted_names:
        parent, _, last = dotted.rpartition(".")
        members[parent].append(last)
    text = " ".join(f"{parent}.{{{' '.join(names)}}}" for parent, names in members.items())
    lines = textwrap.wrap(text, 92, drop_whitespace=False)
    return f"#define {name} \\\n" + " \\\n".join(f'  "{line}"' for line in lines)


def kind_of(name: str) -> str:
    if name.startswith("numpy.random."):
        return "DRAWS"
    return "METHODS" if name.split(".")[-2] in ("Tensor", "ndarray") else "FUNCTIONS"


def main() -> None:
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    groups = sorted_names()
    sys.stdout.write(
        "// Generated by analyzer/tools/probe_libraries.py, which calls each of these.\n"
    )
    sys.stdout.write("// clang-format off\n\n#pragma once\n")
    for group, meaning in GROUPS.items():
        print(f"\n// {meaning}")
        for kind in ("FUNCTIONS", "METHODS", "DRAWS"):
            if names := [name for name in groups[group] if kind_of(name) == kind]:
                print(macro(f"{group}_{kind}", names))
    print(f"\n// Modules within packages.\n{macro('SUBMODULES', list(submodules()))}")


if __name__ == "__main__":
    main()
