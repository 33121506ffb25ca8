"""Says what a culprit is, where it comes from, and which rule has the cure."""

from __future__ import annotations

import contextlib
import inspect
import os
import re
import types
from typing import Any

from ._culprits import Culprit
from ._looking import (
    Failure,
    attempt,
    class_field,
    class_name,
    definer,
    error_text,
    is_a,
    is_model,
    is_standard,
    is_tensor,
    lineage,
    module_of,
    own_dict,
)
from ._places import Place
from ._pytorch import Refusal, field

# What was found, and its rule.
Verdict = tuple[str, str]

# A pattern for the name of a class or of one of its bases, the rule, and the reason. The first row
# that fits is taken, and `{}` is the class.
KINDS = (
    (r"builtins\.(async_generator|coroutine|generator)", "stored-generator", "a running `{}`"),
    (r"builtins\.o?dict_(keys|values|items)", "dict-view", "a live view of a dictionary"),
    (r"(_?weakref|_weakrefset)\..*", "weak-reference", "a weak reference (`{}`)"),
    (r"torch\._C\.Generator", "torch-generator", "a `torch.Generator`"),
    (r"torch\.(jit\.|_C\.Script|_dynamo\.).*", "scripted-code", "scripted or compiled code (`{}`)"),
    (
        r"(_thread|threading|_?queue|multiprocessing|concurrent|_?asyncio|_?contextvars)\..*"
        r"|torch\.(futures\.|_C\.)?Future",
        "concurrency-primitive",
        "a `{}`, which belongs to this process's threads",
    ),
    (
        r"(_?io|_?socket|sqlite3|mmap|_csv|csv|tempfile|logging|subprocess|zipfile|tarfile|h5py)\..*"
        r"|(posix|nt)\.ScandirIterator",
        "open-resource",
        "a `{}`, which stands for something open in this process",
    ),
)

HOOK_HANDLE = "torch.utils.hooks.RemovableHandle"

# The attribute that each of these leaves beside the weight that it computes.
COMPUTED_WEIGHTS = (
    ("_g", "weight-norm", "`weight_norm`"),
    ("_mask", "pruned-weight", "pruning"),
    ("_u", "spectral-norm", "`spectral_norm`"),
)


def short_name(cls: type) -> str:
    name = class_name(cls)
    return name.removeprefix("builtins.").removeprefix("__main__.")


def at_line(file: str, line: int) -> str:
    here = os.path.join(os.getcwd(), "")
    return f"defined at {file.removeprefix(here)}:{line}"


def class_origin(cls: type) -> str | None:
    if is_standard(module_of(cls)):
        return None
    with contextlib.suppress(Failure):
        return at_line(attempt(inspect.getfile, cls), attempt(inspect.getsourcelines, cls)[1])
    # A class of a notebook has no file, but its methods know their cell.
    for member in class_field(cls, "__dict__").values():
        if type(member) is types.FunctionType:
            return at_line(member.__code__.co_filename, member.__code__.co_firstlineno)
    return None


def origin_of(value: Any) -> str | None:
    if is_a(value, types.MethodType):
        value = value.__func__
    if is_a(value, (types.FunctionType, types.GeneratorType)):
        code = value.__code__ if is_a(value, types.FunctionType) else value.gi_code
        return at_line(code.co_filename, code.co_firstlineno)
    if is_tensor(value) and field(value, "grad_fn") is not None:
        name = type(value.grad_fn).__name__
        return f"made by `{re.sub('Backward[0-9]*$', '', name)}` (its `grad_fn` is `{name}`)"
    if is_a(value, types.ModuleType) or is_tensor(value):
        return None
    return class_origin(value if is_a(value, type) else type(value))


def judge_tensor(place: Place) -> Verdict:
    holder = place.parent.value if place.parent else None
    if is_model(holder):
        fields = own_dict(holder) or {}
        beside = [*fields.get("_parameters", ()), *fields.get("_buffers", ())]
        for suffix, rule, maker in COMPUTED_WEIGHTS:
            if place.step[1][1:] + suffix in beside:
                return f"a weight that {maker} computes, so it hangs on the autograd graph", rule
    return "a tensor that still hangs on the autograd graph", "non-leaf-tensor"


def judge_function(function: Any, place: Place) -> Verdict:
    name = function.__qualname__
    if "get_factory_kwargs_based_on_module_device" in name:
        return "a local function that quantization's `prepare` left behind", "prepared-quantization"
    if "_weight_norm_compat_hook" in name:
        return "a local function that `weight_norm` left behind", "parametrization"
    is_local = "<locals>" in name or "<lambda>" in name
    is_from_torch = str(function.__module__).partition(".")[0] == "torch"
    if not is_local:
        return f"a function that is not what its name, `{name}`, leads to", "unpicklable-callable"
    what = "a lambda" if name.endswith("<lambda>") else f"the local function `{name}`"
    is_hook = any(
        link.step[1].endswith("_hooks") or HOOK_HANDLE in lineage(link.value)
        for link in place.chain()
    )
    rule = "unpicklable-hook" if is_hook else "local-function"
    reason = f"{what}, which pickle cannot find by name"
    return reason, "unpicklable-callable" if is_from_torch and not is_hook else rule


def judge_class(cls: type, place: Place) -> Verdict:
    name = class_field(cls, "__qualname__")
    what = "an instance of" if type(place.visible.value) is cls else "the class"
    if "<locals>" in name:
        return f"{what} `{name}`, which is defined inside a function", "local-class"
    rule = "unpicklable-object" if module_of(cls).startswith("torch.") else "misnamed-class"
    return f"{what} `{name}`, which its module does not have under that name", rule


def judge_kind(value: object) -> Verdict | None:
    names = lineage(value)
    for pattern, rule, reason in KINDS:
        if any(re.fullmatch(pattern, name) for name in names):
            return reason.format(short_name(type(value))), rule
    return None


def is_parametrized(value: object) -> bool:
    owner = definer(type(value), "__getstate__")
    return owner is not None and module_of(owner) == "torch.nn.utils.parametrize"


def failed_in(error: BaseException) -> list[str]:
    """The names of the functions that were running."""
    names = []
    trace = error.__traceback__
    while trace:
        names.append(trace.tb_frame.f_code.co_name)
        trace = trace.tb_next
    return names


def judge_object(value: object, error: BaseException) -> Verdict:
    what = f"an instance of `{short_name(type(value))}`"
    running = failed_in(error)
    hooks = ("__getstate__", "__setstate__", "__reduce__", "__reduce_ex__", "__deepcopy__")
    hook = next((name for name in running if name in (*hooks, "__init__", "__new__")), None)
    if hook:
        return f"{what}, whose `{hook}` raises", "unpicklable-object"
    if definer(type(value), "__getattr__") and (not is_model(value) or "__getattr__" in running):
        return (
            f"{what}, whose `__getattr__` does not raise `AttributeError` for a missing name",
            "faulty-getattr",
        )
    return f"{what}, which cannot be taken apart and made again", "unpicklable-object"


def judge(value: Any, place: Place, error: BaseException) -> Verdict:
    if is_a(value, types.ModuleType):
        return f"the module `{(own_dict(value) or {}).get('__name__')}`", "stored-module"
    if is_tensor(value) and field(value, "grad_fn") is not None:
        return judge_tensor(place.visible)
    if is_a(value, types.FunctionType):
        return judge_function(value, place)
    if is_a(value, type):
        return judge_class(value, place)
    if is_a(value, types.MethodType):
        return "a method that its object does not have under its name", "unpicklable-callable"
    if is_parametrized(value):
        return "a parametrized tensor, whose layer only `state_dict()` can save", "parametrization"
    if callable(value) and not is_model(value) and not judge_kind(value):
        what = f"a callable (`{short_name(type(value))}`) that pickle cannot find by name"
        if not definer(type(value), "__getattr__") or module_of(type(value)).startswith("torch."):
            return what, "unpicklable-callable"
    return judge_kind(value) or judge_object(value, error)


def judge_refused(value: object) -> Verdict:
    if is_model(value):
        what = "a whole model"
    elif is_a(value, (type, types.FunctionType, types.BuiltinFunctionType, types.MethodType)):
        what = "a class" if is_a(value, type) else "a function"
    else:
        what = f"an instance of `{short_name(type(value))}`"
    return f"{what}, which `weights_only` refuses", "weights-only-load"


def describe(value: object, place: Place, failure: Failure) -> Culprit:
    blamed = place.blamed()
    if isinstance(failure, Refusal):
        value = blamed.value
        reason, rule = judge_refused(value)
    elif blamed.value is not value and (sealed := judge_kind(blamed.value)):
        value = blamed.value
        reason, rule = sealed
    else:
        reason, rule = judge(value, place, failure.error)
        if blamed.value is not value and type(blamed.value) is not value:
            reason = f"an instance of `{short_name(type(blamed.value))}` that holds {reason}"
    raises = error_text(failure.error)
    return Culprit(blamed.path(), failure.reason or reason, origin_of(value), rule, raises)
