"""Takes an object apart as the operation would, and builds a hollow copy from the parts.

Half of all failures come on the way back: a method that cannot be found again, a `__getattr__` that
recurses on a blank instance. So the copy is really built, with stand-ins for the tensors. Where a
part fails or cannot be built, the walk goes on with a gap, and runs none of the user's code on
anything that has a gap in it.

Each `visit` is a generator, which yields a part and is sent its copy. So depth costs no stack.
"""

from __future__ import annotations

import contextlib
import copy
import enum
import pickle
import sys
import types
import warnings
import weakref
from collections.abc import Callable, Generator
from functools import cached_property
from typing import Any

from . import _depth, _pytorch, _recipe
from ._culprits import Culprit
from ._keeper import Keeper
from ._looking import (
    Failure,
    attempt,
    has_own_protocol,
    is_a,
    is_instance_of,
    is_model,
    is_standard,
    is_tensor,
    module_of,
    own_dict,
)
from ._places import Hidden, Place, attribute_step
from ._reasons import describe, is_parametrized

Visit = Generator[Place, Any, Any]

GAP = object()
MISSING = object()
# By id, as a metaclass may compare and hash in its own way.
PLAIN = set(map(id, (type(None), bool, float, str)))
# From here on pickle uses an instruction that the weights-only loader lacks.
LONG_INTEGER_BITS = 2040
KEPT_BY_DEEPCOPY = set(
    map(
        id,
        (
            *(int, bytes, complex, range, property, weakref.ref, type(...), type(NotImplemented)),
            *(types.CodeType, types.FunctionType, types.BuiltinFunctionType),
        ),
    )
)
PROTOCOLS = {"deepcopy": 4, "pickle": 2, "load": 2, "send": 4}


def is_plain(value: object) -> bool:
    return (
        value.bit_length() < LONG_INTEGER_BITS if type(value) is int else id(type(value)) in PLAIN
    )


class Walk:
    def __init__(self, operation: str) -> None:
        self.operation = operation
        self.loader = _pytorch.Loader() if operation == "load" else None
        self.culprits: dict[str, Culprit] = {}
        self.keeper = Keeper()
        self.storages = _pytorch.SavedStorages()
        # These go by id, so `visited` keeps every value alive.
        self.visited: list[object] = []
        self.copies: dict[int, Any] = {}
        self.failures: dict[int, Failure] = {}
        self.with_gaps: set[int] = set()
        self.refused: set[int] = set()
        self.endless_classes: set[int] = set()
        self.gaps = 0
        self.depth = 0

    def run(self, value: object, name: str) -> list[Culprit]:
        place = Place(value, None, ("", name))
        stack = [(self.visit(place), 0)]
        sent = None
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                while stack:
                    try:
                        place = stack[-1][0].send(sent)
                    except StopIteration as done:
                        sent = done.value
                        self.depth -= stack.pop()[1]
                    else:
                        sent = None
                        stack.append((self.visit(place), self.descend(place)))
        finally:
            self.keeper.restore()
        return list(self.culprits.values())

    @cached_property
    def depth_limit(self) -> int:
        return _depth.limit(self.operation)

    def is_too_deep(self) -> bool:
        return self.depth > _depth.ALWAYS_FINE and self.depth > self.depth_limit

    def descend(self, place: Place) -> int:
        was_too_deep = self.is_too_deep()
        cost = _depth.cost(place.value, self.operation)
        self.depth += cost
        if self.is_too_deep() and not was_too_deep:
            chain = place.chain()
            start = next(link for link in chain if type(link.value) is type(chain[-1].value))
            path = start.path()
            reason = "nested more deeply than Python can recurse"
            raises = "RecursionError: maximum recursion depth exceeded"
            self.culprits.setdefault(
                path, Culprit(path, reason, None, "unpicklable-object", raises)
            )
        return cost

    def report(self, place: Place, failure: Failure | None) -> None:
        if isinstance(failure, _pytorch.Refusal):
            if self.goes_with_its_holder(place):
                return
            self.refused.add(id(place.visible.value))
        if failure and place.blamed().path() not in self.culprits:
            culprit = describe(place.value, place, failure)
            self.culprits[culprit.path] = culprit

    def goes_with_its_holder(self, place: Place) -> bool:
        """A path in a namespace is refused even after `vars()`, but the layers of a model and the
        private parts of any object are not saved once their holder is cured."""
        chain = place.chain()
        return any(
            id(holder.value) in self.refused
            and (is_model(holder.value) or part.step[1][:2] == "._")
            for holder, part in zip(chain, chain[1:])
        )

    def ask_loader(self, place: Place, sample: object) -> None:
        if self.loader:
            self.report(place, self.loader.refusal(sample))

    def gap(self) -> object:
        self.gaps += 1
        return GAP

    def visit(self, place: Place) -> Visit:
        key = id(place.value)
        if key in self.failures:
            # Each attribute that holds the lambda needs mending, but a model is one culprit.
            if not is_model(place.value):
                self.report(place, self.failures[key])
            return self.gap()
        if key in self.copies:
            self.gaps += key in self.with_gaps
            return self.copies[key]
        self.visited.append(place.value)
        gaps = self.gaps
        try:
            made = yield from self.copy(place)
        except Failure as failure:
            self.failures[key] = failure
            self.report(place, failure)
            return self.gap()
        # A refused class is met again with each of its instances.
        if not (self.loader and is_a(place.value, (type, types.FunctionType))):
            self.copies[key] = made
        if self.gaps > gaps:
            self.with_gaps.add(key)
        return made

    def copy(self, place: Place) -> Visit:
        value: Any = place.value
        cls = type(value)
        if is_plain(value):
            return value
        if cls is list or cls is tuple:
            return (yield from self.copy_sequence(place))
        if cls is dict:
            made = self.copies[id(value)] = {}
            gaps = self.gaps
            entries = yield from self.copy_entries(place, list(value.items()))
            self.run_on_copy(gaps, made.update, entries)
            return made
        if is_instance_of(value, "numpy", "ndarray") and not value.dtype.hasobject:
            return (yield from self.copy_array(place))
        if has_own_protocol(cls):
            self.keeper.remember(value)
        if self.operation == "deepcopy":
            return (yield from self.deep_copy(place))
        return (yield from self.pickle(place))

    def copy_sequence(self, place: Place) -> Visit:
        value: Any = place.value
        made: list[Any] = []
        if type(value) is list:
            self.copies[id(value)] = made
        made += yield from self.copy_items(place, list(value))
        return made if type(value) is list else tuple(made)

    def copy_items(self, place: Place, items: list[Any]) -> Visit:
        for at, item in enumerate(items):
            if not is_plain(item):
                items[at] = yield place.item(item, at)
        return items

    def copy_entries(self, place: Place, entries: list[tuple[Any, Any]]) -> Visit:
        for at, (key, value) in enumerate(entries):
            entries[at] = (
                key if is_plain(key) else (yield place.key(key, at)),
                value if is_plain(value) else (yield place.entry(key, value, at)),
            )
        return entries

    def copy_array(self, place: Place) -> Visit:
        """Its copy is a view that cannot be written to."""
        if self.operation != "deepcopy":
            yield Hidden(type(place.value), place.visible)
        array = attempt(sys.modules["numpy"].ndarray.view, place.value)
        array.flags.writeable = False
        self.ask_loader(place, array.flat[:1])
        return array

    def copy_tensor(self, tensor: Any) -> Any:
        return _pytorch.stand_in(tensor) if _pytorch.is_ordinary(tensor) else self.gap()

    def deep_copy(self, place: Place) -> Visit:
        value: Any = place.value
        if id(type(value)) in KEPT_BY_DEEPCOPY or is_a(value, (type, enum.Enum)):
            return value
        if type(value) is types.MethodType:
            return types.MethodType(value.__func__, (yield place.inside(value.__self__)))
        if _pytorch.is_scripted(value) or _pytorch.is_storage(value):
            return self.gap()
        if is_tensor(value) and _pytorch.copies_by_default(value):
            attempt(_pytorch.try_copying, value)
            made = self.copies[id(value)] = self.copy_tensor(value)
            if _pytorch.field(value, "grad") is not None:
                yield Place(value.grad, place.visible, ("", ".grad"))
            yield Hidden(own_dict(value), place.visible)
            return made
        if is_tensor(value) and _pytorch.is_ordinary(value):
            return _pytorch.stand_in(value)
        copier = attempt(getattr, value, "__deepcopy__", None)
        if copier is None:
            return (yield from self.remake(place))
        yield from self.run_copier(place, copier)
        # What it made may share parts with the original, so nothing more is done to that.
        return self.gap()

    def run_copier(self, place: Place, copier: Callable[[dict[int, Any]], Any]) -> Visit:
        """Runs a `__deepcopy__`. When its own call of `deepcopy` fails, walks what that was given,
        and tries again with the culprits in the memo, until it gets no further."""
        tried: set[int] = set()
        while True:
            memo = dict.fromkeys(self.failures, GAP)
            memo.update((id(link.value), link.value) for link in place.chain()[:-1])
            try:
                with _pytorch.without_weights():
                    attempt(copier, memo)
                return
            except Failure as failure:
                part = first_copied(failure.error)
                if id(part) in tried or _pytorch.is_about_stand_in(failure.error):
                    return
                known, gaps = len(self.failures), self.gaps
                if part is not MISSING and part is not place.value:
                    tried.add(id(part))
                    self.copies[id(place.value)] = GAP
                    yield place.inside(part)
                if len(self.failures) == known:
                    if len(tried) > (part is not MISSING) or self.gaps > gaps:
                        return
                    raise

    def pickle(self, place: Place) -> Visit:
        value: Any = place.value
        if is_a(value, type) or type(value) is types.FunctionType or type(value) is int:
            return self.find_by_name(place)
        if type(value) is bytes or type(value) is bytearray:
            self.ask_loader(place, value[:1])
            return value if type(value) is bytes else self.gap()
        if _pytorch.is_storage(value):
            if self.operation != "send":
                self.storages.add(value)
            return self.gap()
        if self.operation == "send" and _pytorch.try_sending(value):
            return self.copy_tensor(value) if is_tensor(value) else self.gap()
        if is_tensor(value):
            return (yield from self.pickle_tensor(place))
        try:
            return (yield from self.remake(place))
        except Failure as failure:
            if not is_parametrized(value):
                raise
            self.copies[id(value)] = GAP
            for name in value.parametrizations:
                self.report(Place(value, place.visible, attribute_step(name)), failure)
            yield Hidden(own_dict(value), place.visible)
            return self.gap()

    def pickle_tensor(self, place: Place) -> Visit:
        tensor: Any = place.value
        made = self.copies[id(tensor)] = self.copy_tensor(tensor)
        device = _pytorch.field(tensor, "device")
        if device is None or device.type in _pytorch.DEVICES_WITH_STORAGE:
            recipe = attempt(_recipe.recipe_of, tensor, PROTOCOLS[self.operation])
            gaps = self.gaps
            yield Hidden(recipe and tuple(recipe), place.visible)
            self.gaps = gaps
        return made

    def find_by_name(self, place: Place) -> Any:
        attempt(pickle.dumps, place.value, PROTOCOLS[self.operation])
        self.ask_loader(place, place.value)
        if self.operation == "send":
            require_importable(place.value)
        return place.value

    def remake(self, place: Place) -> Visit:
        value = place.value
        # A `__reduce__` may hand out new objects for ever.
        if self.is_too_deep() and (has_own_protocol(type(value)) or is_a(value, BaseException)):
            self.endless_classes.add(id(type(value)))
        if id(type(value)) in self.endless_classes:
            return self.gap()
        recipe = attempt(_recipe.recipe_of, value, PROTOCOLS[self.operation])
        if recipe is None:
            return value if self.operation == "deepcopy" else self.find_by_name(place)
        made = yield from self.make(place, recipe)
        self.copies[id(value)] = made
        yield from self.complete(place, recipe, made)
        return made

    def make(self, place: Place, recipe: _recipe.Recipe) -> Visit:
        gaps = self.gaps
        if self.operation != "deepcopy" and not recipe.makes_blank:
            yield Hidden(recipe.maker, place.visible)
        arguments = yield from self.copy_items(
            Hidden(recipe.arguments, place.visible), list(recipe.arguments)
        )
        # A method is looked up on its object, of which it needs no more than the class.
        if recipe.maker is getattr and all(argument is not GAP for argument in arguments):
            gaps = self.gaps if is_a(place.value, types.MethodType) else gaps
        if self.gaps > gaps:
            return GAP
        if not attempt(_recipe.may_make, place.value, recipe):
            _recipe.check_arguments(recipe)
            return self.gap()
        made = self.run_on_copy(gaps, recipe.maker, *arguments)
        if made is not GAP and has_own_protocol(type(made)):
            # It may be no new object, but one from a cache.
            self.keeper.remember(made)
        return made

    def complete(self, place: Place, recipe: _recipe.Recipe, made: Any) -> Visit:
        """Gives the object its state and its items, in the order of the operation."""
        gaps = self.gaps
        state = None if recipe.state is None else (yield Hidden(recipe.state, place.visible))
        items = yield from self.copy_items(place, recipe.items)
        entries = yield from self.copy_entries(place, recipe.entries)
        if self.loader and (state is not None or items or entries):
            fills = (state is not None, bool(items), bool(entries))
            self.report(place, self.loader.refusal_to_fill(place.value, *fills))
        if made is GAP or made is place.value or recipe.setter:
            return
        if self.operation != "deepcopy":
            self.run_on_copy(gaps, _recipe.fill, made, items, entries)
        if state is not None:
            self.give_state(gaps, made, state)
        if self.operation == "deepcopy":
            self.run_on_copy(gaps, _recipe.fill, made, items, entries)

    def give_state(self, gaps: int, made: Any, state: Any) -> None:
        # The `__getattr__` of an operator in `torch.ops` recurses for ever on a blank instance.
        if self.gaps > gaps and module_of(type(made)) == "torch._ops":
            return
        setter: Any = attempt(getattr, made, "__setstate__", MISSING)
        if setter is MISSING:
            self.run_on_copy(gaps, _recipe.set_state, made, state)
        elif not callable(setter):
            attempt(setter, state)
        elif is_a(setter, types.BuiltinMethodType) and not is_standard(module_of(type(made))):
            # Native code might read the memory of a stand-in.
            self.gap()
        else:
            self.run_on_copy(gaps, setter, state)

    def run_on_copy(self, gaps: int, function: Callable[..., Any], *arguments: Any) -> Any:
        """`gaps` is the count from before the arguments were copied."""
        if self.gaps > gaps:
            return GAP
        try:
            return attempt(function, *arguments)
        except Failure as failure:
            if _pytorch.is_about_stand_in(failure.error):
                return self.gap()
            raise


def first_copied(error: BaseException) -> object:
    """The argument of the outermost `copy.deepcopy` that the exception passed through."""
    trace = error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        if code is copy.deepcopy.__code__:
            return trace.tb_frame.f_locals[code.co_varnames[0]]
        trace = trace.tb_next
    return MISSING


def require_importable(named: Any) -> None:
    """A spawned process runs the main script again, and a notebook has none."""
    main = sys.modules.get("__main__")
    if getattr(main, "__file__", None) or getattr(main, "__spec__", None):
        return
    with contextlib.suppress(AttributeError):
        if named.__module__ == "__main__":
            raise Failure(
                AttributeError(f"Can't get attribute {named.__name__!r} on <module '__main__'>"),
                f"`{named.__name__}` is defined in a notebook or a console, which a spawned "
                "process cannot import; move it to a file",
            )
