"""Under a real PyTorch: asks `why` about many objects, and then really does each operation.

Prints, as JSON, each object's culprits and where `why` was wrong. The objects are the model cases,
the listed values, or those of awkward_objects.py.
"""

import copy
import importlib
import json
import multiprocessing
import pickle
import sys
import warnings
from dataclasses import asdict
from pathlib import Path

import torch
from forked import failure, in_child
from try_values import save_and_load, send

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / folder) for folder in ("analyzer/python", "tests/judge", "tests/e2e")]

import pickleproof  # noqa: E402


def send_and_receive(value):
    """Only a real process could read what `send` writes, so plain pickle shows the other half."""
    send(value)
    written = []
    if not failure(lambda: written.append(pickle.dumps(value))):
        pickle.loads(written[0])


OPERATIONS = {
    "deepcopy": copy.deepcopy,
    "pickle": lambda value: save_and_load(value, weights_only=False),
    "load": lambda value: save_and_load(value, weights_only=True),
    "send": send_and_receive,
}


def layout(value):
    """What `why` must leave as it is."""
    layers = list(value.modules()) if isinstance(value, torch.nn.Module) else []
    weights = [it for layer in layers for it in layer._parameters.values() if it is not None]
    return (
        [(list(vars(layer)), list(map(id, vars(layer).values()))) for layer in layers],
        [(it.dtype, it.requires_grad, it.grad is None or it.grad.dtype) for it in weights],
    )


def compare(build, operations=OPERATIONS):
    value = build()
    before = layout(value)
    answers = {operation: pickleproof.why(value, operation, name="it") for operation in operations}
    wrong = [] if layout(value) == before else ["the object was changed"]
    for operation, culprits in answers.items():
        raised = failure(lambda operation=operation: OPERATIONS[operation](value))
        # Sending a generator fails only when a real new process reads it.
        is_unjudged = operation == "send" and {it.rule for it in culprits} == {"torch-generator"}
        if bool(raised) != bool(culprits) and not is_unjudged:
            wrong.append(f"{operation} raised {raised}, but: {culprits}")
        wrong += [
            f"{culprit.path} gives {error}"
            for culprit in culprits
            if (error := failure(lambda culprit=culprit: eval(culprit.path, {"it": value})))
        ]
    found = {operation: list(map(asdict, culprits)) for operation, culprits in answers.items()}
    return {"wrong": wrong, "culprits": found}


def reported(action, *arguments):
    results = []
    error = failure(lambda: results.append(action(*arguments)))
    return {"wrong": [error]} if error else results[0]


def compare_case(entry):
    sys.path.insert(0, str(entry.parent))
    return compare(importlib.import_module(entry.stem).build)


def cases(version):
    from record import CASES, find_cases, read_record

    record = read_record(CASES)
    return {
        name: in_child(reported, compare_case, entry)
        for name, entry in find_cases(CASES).items()
        if "deepcopy" in record.get(name, {}).get(version, {})
    }


def compare_sample(sample, is_entry):
    from compare_values import HOLDER

    before, separator, value = sample.code.rpartition("; ")
    source = HOLDER.format(imports=sample.imports, before=before + separator, value=value)
    Path("holder.py").write_text(source)
    sys.path.insert(0, ".")
    build = importlib.import_module("holder").Holder
    return compare(lambda: {"value": build().value}, ["load"]) if is_entry else compare(build)


def values(version):
    from compare_values import HERE, read_samples

    return {
        sample.code: in_child(reported, compare_sample, sample, name == "checkpoint")
        for name in ("standard", "pytorch", "checkpoint")
        for sample in read_samples(HERE / "values" / f"{name}.txt", version).values()
    }


def awkward(_version):
    from awkward_objects import BUILDERS

    return {name: reported(compare, build) for name, build in BUILDERS.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    multiprocessing.set_start_method("spawn")
    importlib.import_module("torch._dynamo")
    group = {"cases": cases, "values": values, "awkward": awkward}[sys.argv[1]]
    print(json.dumps(group(".".join(torch.__version__.split(".")[:2]))))
