"""What PyTorch adds to copying and pickling. Wherever it can be, the installed PyTorch is asked."""

from __future__ import annotations

import collections
import contextlib
import copy
import importlib
import io
import pickle
import sys
from collections.abc import Callable
from multiprocessing.reduction import ForkingPickler
from typing import Any

from ._looking import (
    Failure,
    attempt,
    attributes_of,
    class_field,
    definer,
    error_text,
    is_a,
    is_instance_of,
    is_tensor,
    module_of,
)

SAVE_PROTOCOL = 2
# Tensors on other devices are copied to the CPU by `__reduce_ex__`.
DEVICES_WITH_STORAGE = ("cpu", "cuda", "meta", "mps", "xpu")
SHARED_MEMORY = ("multiprocessing.heap", "BufferWrapper")


def torch() -> Any:
    return importlib.import_module("torch")


def is_storage(value: object) -> bool:
    return any(is_instance_of(value, "torch", name) for name in ("TypedStorage", "UntypedStorage"))


def is_scripted(value: object) -> bool:
    """These copy themselves in C++, weights and all, and always succeed."""
    return is_instance_of(value, "torch.jit", "ScriptModule") or is_instance_of(
        value, "torch", "ScriptObject"
    )


def is_ordinary(tensor: Any) -> bool:
    if type(tensor) not in (torch().Tensor, torch().nn.Parameter):
        return False
    return tensor.layout is torch().strided and not tensor.is_nested and not tensor.is_quantized


def field(tensor: Any, name: str) -> Any:
    """A subclass sees even this in its `__torch_function__`, and may refuse it."""
    try:
        return attempt(getattr, tensor, name)
    except Failure:
        return None


def stand_in(tensor: Any) -> Any:
    """A tensor of the same shape that has no data."""
    empty = torch().empty(tensor.shape, dtype=tensor.dtype, device="meta")
    if type(tensor) is torch().nn.Parameter:
        return torch().nn.Parameter(empty, tensor.requires_grad)
    return empty.requires_grad_(tensor.requires_grad)


def is_about_stand_in(error: BaseException) -> bool:
    """Whether code failed only because it wanted the data that a stand-in lacks."""
    words = ("meta tensor", "meta device", "device meta", "'meta'", "meta and", "and meta", "Meta")
    return any(word in error_text(error) for word in words)


def copies_by_default(tensor: Any) -> bool:
    """Whether `Tensor.__deepcopy__` is what copies it."""
    return definer(type(tensor), "__deepcopy__") is torch().Tensor


def try_copying_subclass(cls: type) -> None:
    """A tiny instance stands for the real one. It lacks its attributes, so most errors are ours."""
    if definer(cls, "__torch_dispatch__") in torch().Tensor.__mro__:
        try:
            attempt(copy.deepcopy, attempt(torch().Tensor._make_subclass, cls, torch().zeros(1)))
        except Failure as failure:
            if "deepcopy" in error_text(failure.error):
                raise failure.error from None


def try_copying(tensor: Any) -> None:
    """Raise what `Tensor.__deepcopy__` would, apart from the gradient and the attributes."""
    if not tensor.is_leaf or is_instance_of(tensor, "torch.nn", "UninitializedBuffer"):
        torch().Tensor.__deepcopy__(tensor, {})
    elif type(tensor) is not torch().Tensor:
        try_copying_subclass(type(tensor))
    elif tensor.is_nested:
        copy.deepcopy(torch().nested.nested_tensor([torch().zeros(1)]))
    elif tensor.is_mkldnn:
        copy.deepcopy(torch().zeros(1).to_mkldnn())
    elif tensor.layout not in (torch().strided, torch().sparse_coo):
        copy.deepcopy(torch().zeros(1, 1).to_sparse_csr())


def without_weights() -> contextlib.AbstractContextManager[object]:
    """While a class's own `__deepcopy__` runs in this thread, copies of tensors are stand-ins."""
    if "torch" not in sys.modules:
        return contextlib.nullcontext()
    tensor_class = torch().Tensor

    def intercept(
        _mode: object,
        function: Callable[..., Any],
        _types: object,
        arguments: tuple[Any, ...] = (),
        keywords: dict[str, Any] | None = None,
    ) -> Any:
        first = arguments[0] if arguments else None
        if is_tensor(first) and is_ordinary(first):
            if function is tensor_class.copy_:
                return first
            if function in (tensor_class.clone, torch().clone):
                return stand_in(first)
            if function is tensor_class.__deepcopy__ and arguments[0].is_leaf:
                return stand_in(first)
        return function(*arguments, **(keywords or {}))

    base = torch().overrides.TorchFunctionMode
    mode: Any = type("WithoutWeights", (base,), {"__torch_function__": intercept})()
    return mode  # type: ignore[no-any-return]


class SavedStorages:
    """`torch.save` refuses one block of memory under two types."""

    def __init__(self) -> None:
        self.types: dict[int, object] = {}

    def add(self, storage: Any) -> None:
        address = getattr(storage, "_untyped_storage", storage).data_ptr()
        dtype = getattr(storage, "dtype", torch().uint8)
        if address and self.types.setdefault(address, dtype) != dtype:
            raise Failure(
                RuntimeError(
                    "Cannot save multiple tensors or storages that view the same data as "
                    "different types"
                ),
                "a view of another tensor's memory under another dtype",
            )


def is_inherited(value: object) -> bool:
    """Whether it is one of the objects that are pickled only while a process is being spawned."""
    modules = ("synchronize", "queues", "sharedctypes", "connection", "heap")
    bases = [module_of(base) for base in class_field(type(value), "__mro__")]
    is_shared_array = is_instance_of(attributes_of(value).get("_wrapper"), *SHARED_MEMORY)
    is_ours = any(f"multiprocessing.{module}" in bases for module in modules)
    is_proxy = is_instance_of(value, "multiprocessing.managers", "BaseProxy")
    return is_ours or is_proxy or is_shared_array or is_instance_of(value, "socket", "socket")


def try_sending(value: Any) -> bool:
    """Whether `multiprocessing` has its own way with the value. That way would move it to shared
    memory or duplicate its handle, so it is never tried."""
    if is_tensor(value) and type(value) in (torch().Tensor, torch().nn.Parameter):
        if not value.is_leaf:
            raise Failure(
                RuntimeError("Cowardly refusing to serialize non-leaf tensor which requires_grad")
            )
        if value.is_meta:
            attempt(ForkingPickler.dumps, torch().empty(1, device="meta"))
        return not value.is_mkldnn
    if is_instance_of(value, "torch", "Generator"):
        attempt(value.__reduce_ex__, SAVE_PROTOCOL)
        raise Failure(RuntimeError("the new process cannot rebuild a torch.Generator"))
    if not is_inherited(value):
        return False
    for part in (value, *attributes_of(value).values()):
        if attributes_of(part).get("_is_fork_ctx"):
            raise Failure(
                RuntimeError(
                    "A SemLock created in a fork context is being shared with a process in a "
                    "spawn context"
                ),
                'made for forked processes, and not by `multiprocessing.get_context("spawn")`',
            )
    return True


class Loader:
    """The weights-only loader, with all that the user has allowed so far."""

    def __init__(self) -> None:
        self.unpickler = importlib.import_module("torch._weights_only_unpickler").Unpickler
        self.refusals: dict[bytes, Failure | None] = {}

    def refusal(self, small: object) -> Failure | None:
        """For a function, a class or a plain value, which the loader only has to look up."""
        data = attempt(pickle.dumps, small, SAVE_PROTOCOL)
        if data not in self.refusals:
            self.refusals[data] = None
            try:
                attempt(self.unpickler(io.BytesIO(data)).load)
            except Failure as failure:
                self.refusals[data] = refused(error_text(failure.error).partition(": ")[2])
        return self.refusals[data]

    def refusal_to_fill(
        self, value: object, has_state: bool, has_items: bool, has_entries: bool
    ) -> Failure | None:
        cls = type(value)
        if has_entries and cls not in (collections.OrderedDict, collections.Counter):
            return refused("Can only SETITEMS for dict, OrderedDict, Counter")
        takes_any_list = hasattr(self.unpickler, "_check_append_target")
        if has_items and not (takes_any_list and is_a(value, list)):
            return refused("Can only append to lists")
        return self.refusal(cls) if has_state else None


class Refusal(Failure):
    """The value can be saved, but the weights-only loader does not take it."""


def refused(detail: str) -> Refusal:
    return Refusal(pickle.UnpicklingError(f"Weights only load failed: {detail}"))
