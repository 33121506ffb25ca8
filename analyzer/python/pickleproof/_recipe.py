"""What `__reduce_ex__` says about making an object again, and following that as far as is safe."""

from __future__ import annotations

import collections
import copyreg
import inspect
import itertools
import pickle
import types
from collections.abc import Iterator
from typing import Any, NamedTuple

from ._looking import Failure, attempt, class_field, definer, is_a, module_of

# An iterator in a recipe may never end.
MAX_ITEMS = 5_000_000
MAKES_BLANK = ("__newobj__", "__newobj_ex__")
HARMLESS_MAKERS = (getattr, dict, list, set, tuple, str, int, float, collections.OrderedDict)


class Recipe(NamedTuple):
    maker: Any
    arguments: tuple[Any, ...]
    state: Any = None
    items: Any = None
    entries: Any = None
    setter: Any = None

    @property
    def makes_blank(self) -> bool:
        """Pickle has an instruction for this, and does not look the maker up."""
        return is_a(self.maker, types.FunctionType) and self.maker.__name__ in MAKES_BLANK


def listed(items: Iterator[Any] | None) -> list[Any]:
    return [] if items is None else list(itertools.islice(items, MAX_ITEMS))


def recipe_of(value: Any, protocol: int) -> Recipe | None:
    """None if the value goes by its name, as a function does."""
    reducer = copyreg.dispatch_table.get(type(value))
    answer: Any = reducer(value) if reducer else value.__reduce_ex__(protocol)
    if is_a(answer, str):
        return None
    if not is_a(answer, tuple) or not 2 <= len(answer) <= len(Recipe._fields):
        raise pickle.PicklingError("__reduce__ must return a string or a tuple of 2 to 6 items")
    recipe = Recipe(*answer)
    if not callable(recipe.maker) or not is_a(recipe.arguments, tuple):
        raise pickle.PicklingError("__reduce__ must return a callable and a tuple of arguments")
    entries = [(key, entry) for key, entry in listed(recipe.entries)]
    return recipe._replace(items=listed(recipe.items), entries=entries)


def package_of(maker: Any) -> str:
    if is_a(maker, types.MethodType):
        maker = maker.__func__
    module = module_of(maker) if is_a(maker, type) else getattr(maker, "__module__", None)
    return str(module).partition(".")[0].lstrip("_")


def may_make(value: object, recipe: Recipe) -> bool:
    """A recipe may name anything, `os.system` too, so only the class's own package is called."""
    cls = type(value)
    # When our copy goes, its `__del__` would close or remove what the original still uses.
    if definer(cls, "__del__"):
        return False
    if recipe.makes_blank or any(recipe.maker is maker for maker in HARMLESS_MAKERS):
        return True
    own = {package_of(base) for base in class_field(cls, "__mro__")} - {"builtins"}
    return package_of(recipe.maker) in own | {package_of(cls), "copyreg"}


def check_arguments(recipe: Recipe) -> None:
    """All that can be known of a maker that is not called."""
    if is_a(recipe.maker, types.FunctionType):
        try:
            signature = attempt(lambda: inspect.signature(recipe.maker, follow_wrapped=False))
        except Failure:
            return
        attempt(signature.bind, *recipe.arguments)


def set_state(made: Any, state: Any) -> None:
    """For a class without `__setstate__`."""
    slots = None
    if is_a(state, tuple) and len(state) == 2:
        state, slots = state
    if state:
        made.__dict__.update(state)
    for name, value in (slots or {}).items():
        setattr(made, name, value)


def fill(made: Any, items: list[Any], entries: list[tuple[Any, Any]]) -> None:
    for item in items:
        made.append(item)
    for key, value in entries:
        made[key] = value
