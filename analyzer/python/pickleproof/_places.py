"""Where in the object the walk is, and how a user would write that.

Pickle does not walk attributes. It walks what `__reduce__` returns: a tuple of arguments and a
state, in which a model's layers lie in a dictionary `_modules`. These have no name for the user, so
they are hidden places, and their parts become visible again once they are known as attributes.
"""

from __future__ import annotations

import keyword
import types
import weakref
from functools import cached_property
from typing import Any

from ._looking import attributes_of, definer, is_a, is_instance_of, is_model, is_sealed

# What stands before and after the path of the holder.
Step = tuple[str, str]

REGISTRIES = ("_modules", "_parameters", "_buffers")


def attribute_step(name: str) -> Step:
    is_plain = name.isidentifier() and not keyword.iskeyword(name)
    return ("", f".{name}") if is_plain else ("getattr(", f", {name!r})")


def is_literal(key: object) -> bool:
    if type(key) is tuple:
        return all(type(part) is not tuple and is_literal(part) for part in key)
    return key is None or is_exactly(key, str, int, bool, float, bytes)


def is_exactly(value: object, *classes: type) -> bool:
    return any(type(value) is cls for cls in classes)


def key_step(key: object, position: int) -> Step:
    return ("", f"[{key!r}]") if is_literal(key) else ("list(", f".values())[{position}]")


def member_step(model: object, name: str, position: int) -> Step:
    """For a layer, parameter or buffer."""

    def is_one_of(*classes: str) -> bool:
        return any(is_instance_of(model, "torch.nn", cls) for cls in classes)

    if is_one_of("ModuleDict", "ParameterDict"):
        return key_step(name, position)
    if name.isdigit() and is_one_of("Sequential", "ModuleList", "ParameterList"):
        return ("", f"[{position}]")
    return attribute_step(name)


def is_machinery(holder: object, name: str) -> bool:
    """Whether the attribute is none of the user's doing, though the class may be."""
    if is_instance_of(holder, "torch.jit", "ScriptModule"):
        return True
    if is_a(holder, types.BuiltinMethodType):
        return is_a(getattr(holder, "__self__", None), type)
    return name.startswith("_") and is_instance_of(holder, "threading", "Thread")


class Place:
    def __init__(self, value: object, parent: Place | None, step: Step) -> None:
        self.value = value
        self.parent = parent
        self.step = step

    @property
    def visible(self) -> Place:
        return self

    def path(self) -> str:
        steps = [place.step for place in self.chain()]
        return "".join([before for before, _ in reversed(steps)] + [after for _, after in steps])

    def chain(self) -> list[Place]:
        """The visible places from the root to here."""
        places = []
        place: Place | None = self.visible
        while place:
            places.append(place)
            place = place.parent
        return places[::-1]

    def blamed(self) -> Place:
        """`model.queue`, not the three locks in it."""
        chain = self.chain()
        for holder, part in zip(chain, chain[1:]):
            if is_sealed(holder.value) or is_machinery(holder.value, part.step[1][1:]):
                return holder
        return self.visible

    def inside(self, value: object) -> Place:
        """For a part that the object handed to the operation."""
        step = self.visible.steps.get(id(value))
        return Place(value, self.visible, step) if step else Hidden(value, self.visible)

    def item(self, value: object, position: int) -> Place:
        return Place(value, self, ("", f"[{position}]"))

    def key(self, key: object, position: int) -> Place:
        return Place(key, self, ("list(", f")[{position}]"))

    def entry(self, key: object, value: object, position: int) -> Place:
        return Place(value, self, key_step(key, position))

    @cached_property
    def attributes(self) -> dict[str, Any]:
        return attributes_of(self.value)

    @cached_property
    def steps(self) -> dict[int, Step]:
        """The way to each thing that the value holds, by its id."""
        value: Any = self.value
        steps: dict[int, Step] = {}
        if is_a(value, dict):
            steps = {id(v): key_step(k, at) for at, (k, v) in enumerate(dict.items(value))}
        elif is_a(value, tuple):
            named = definer(type(value), "_fields")
            fields = dict(enumerate(vars(named)["_fields"] if named else ()))
            for at, item in enumerate(tuple.__iter__(value)):
                steps[id(item)] = attribute_step(fields[at]) if at in fields else ("", f"[{at}]")
        elif is_exactly(value, set, frozenset):
            steps = {id(item): ("list(", f")[{at}]") for at, item in enumerate(value)}
        for name, part in self.attributes.items():
            if type(name) is not str:
                continue
            if name in REGISTRIES and is_model(value) and is_a(part, dict):
                for at, (member, held) in enumerate(dict.items(part)):
                    steps.setdefault(id(held), member_step(value, member, at))
                continue
            before, after = steps.setdefault(id(part), attribute_step(name))
            # The handle of a hook hands out what it refers to only weakly.
            if type(part) is weakref.ref:
                steps.setdefault(id(part()), (before, f"{after}()"))
        return steps


class Hidden(Place):
    def __init__(self, value: object, holder: Place, is_registry: bool = False) -> None:
        super().__init__(value, holder, ("", ""))
        self.holder = holder
        self.is_registry = is_registry

    @property
    def visible(self) -> Place:
        return self.holder

    def item(self, value: object, position: int) -> Place:
        return self.inside(value)

    def key(self, key: object, position: int) -> Place:
        return self.inside(key)

    def entry(self, key: object, value: object, position: int) -> Place:
        holder = self.holder
        if type(key) is not str:
            return self.inside(value)
        if self.is_registry:
            return Place(value, holder, member_step(holder.value, key, position))
        if key not in holder.attributes:
            return self.inside(value)
        if key in REGISTRIES and is_model(holder.value):
            return Hidden(value, holder, is_registry=True)
        return Place(value, holder, attribute_step(key))
