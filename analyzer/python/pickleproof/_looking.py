"""Looking at an object without running its code, and running its code without trusting it.

Even `isinstance` and `vars` can call `__getattr__` or a property, so nothing here uses them on an
instance.
"""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
import types
from collections.abc import Callable
from typing import Any

MAX_ERROR_LENGTH = 200
# Addresses and terminal colours.
NOISE = re.compile(r" at 0x[0-9a-fA-F]+|\x1b\[[0-9;]*m")
STANDARD_LIBRARY = os.path.dirname(os.__file__)
# The classes of the standard library that hold only what the user put in.
HOLDER_MODULES = {"builtins", "collections", "functools", "itertools", "operator", "types"}
PROTOCOL_METHODS = {
    "__deepcopy__",
    "__getattr__",
    "__getattribute__",
    "__getnewargs__",
    "__getnewargs_ex__",
    "__getstate__",
    "__new__",
    "__reduce__",
    "__reduce_ex__",
    "__setstate__",
}


class Failure(Exception):
    """The operation would raise `error` here."""

    def __init__(self, error: BaseException, reason: str | None = None) -> None:
        self.error = error
        self.reason = reason


def attempt(function: Callable[..., Any], /, *arguments: Any) -> Any:
    """Call code that is not ours. Whatever it raises, even SystemExit, becomes a Failure."""
    try:
        return function(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise Failure(error) from None


def error_text(error: BaseException) -> str:
    """The first sentence of the exception, as a traceback would end."""
    try:
        text = NOISE.sub("", " ".join(attempt(str, error).split())).partition(". ")[0]
    except Failure:
        text = ""
    name = type(error).__name__
    return f"{name}: {text[:MAX_ERROR_LENGTH]}" if text else name


def is_a(value: object, classes: type | tuple[type, ...]) -> bool:
    return issubclass(type(value), classes)


def class_field(cls: type, name: str) -> Any:
    """`cls.__mro__` and the like, whatever the metaclass makes of them."""
    return vars(type)[name].__get__(cls)


def module_of(cls: type) -> str:
    try:
        module = class_field(cls, "__module__")
    except AttributeError:
        return ""
    return module if type(module) is str else ""


def class_name(cls: type) -> str:
    return f"{module_of(cls)}.{class_field(cls, '__qualname__')}"


def lineage(value: object) -> list[str]:
    """The full names of the value's class and of its bases."""
    return [class_name(cls) for cls in class_field(type(value), "__mro__")]


def definer(cls: type, name: str) -> type | None:
    """The class from which `cls` has this attribute."""
    bases = class_field(cls, "__mro__")
    return next((base for base in bases if name in class_field(base, "__dict__")), None)


def is_instance_of(value: object, module: str, name: str) -> bool:
    """A library that is not imported has no instances."""
    cls = getattr(sys.modules.get(module), name, None)
    return cls is not None and is_a(value, cls)


def is_model(value: object) -> bool:
    return is_instance_of(value, "torch.nn", "Module")


def is_tensor(value: object) -> bool:
    return is_instance_of(value, "torch", "Tensor")


@functools.cache
def is_standard(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file:
        return module in sys.builtin_module_names
    return file.startswith(STANDARD_LIBRARY) and "-packages" not in file


def is_sealed(value: object) -> bool:
    """Whether it is, like a queue or a thread, a standard object whose parts are not the user's."""
    cls = type(value)
    module = module_of(cls)
    is_holder = module in HOLDER_MODULES or class_name(cls) == "argparse.Namespace"
    return not is_holder and is_standard(module)


def has_own_protocol(cls: type) -> bool:
    """Whether copying an instance runs code other than that of plain objects and models."""
    for base in class_field(cls, "__mro__"):
        is_known = module_of(base) in ("builtins", "collections", "torch.nn.modules.module")
        if not is_known and not PROTOCOL_METHODS.isdisjoint(class_field(base, "__dict__")):
            return True
    return False


def own_dict(value: object) -> dict[str, Any] | None:
    try:
        found = attempt(object.__getattribute__, value, "__dict__")
    except Failure:
        return None
    return found if is_a(found, dict) else None


def slots_of(value: object) -> dict[str, Any]:
    """The descriptors of what it holds outside `__dict__`, such as the `func` of a partial."""
    return {
        name: field
        for base in class_field(type(value), "__mro__")
        for name, field in class_field(base, "__dict__").items()
        if type(field) is types.MemberDescriptorType
        or (type(field) is types.GetSetDescriptorType and name in ("__self__", "args"))
    }


def attributes_of(value: object) -> dict[str, Any]:
    found = dict(dict.items(own_dict(value) or {}))
    for name, slot in slots_of(value).items():
        with contextlib.suppress(Failure):
            found[name] = attempt(slot.__get__, value)
    return found
