"""Ways to rewrite a whole program that keep its meaning, though not its names or its order.

Each takes the program's modules, parsed and by path, and a seeded random generator, and changes the
trees in place.
"""

import ast
import builtins
import re

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# What PyTorch, Python or a framework looks for in a user's class.
HOOKS = """self cls forward backward setup_context weight bias module training parametrizations
    right_inverse get_extra_state set_extra_state train eval to cuda cpu state_dict load_state_dict
    parameters register_buffer step run start defaults param_groups state compute_mask get_lr
    apply_mask PRUNING_TYPE config training_step save _apply _modules _parameters _buffers data
    qconfig persistent_id reducer_override dispatch_table default_factory close"""
DICTATED = set(HOOKS.split()) | {
    name for kind in (builtins, list, dict, str, set) for name in dir(kind)
}
# The documented words of intent.
INTENT = re.compile("best|early|opt|sched|gpu", re.IGNORECASE)
# Letters that must mean nothing.
DECOYS = (
    "router",
    "window",
    "gamma",
    "gpuless",
    "no_grad",
    "inference",
    "Transform",
    "ids",
    "state",
)


def nodes(trees, *kinds):
    return [node for tree in trees.values() for node in ast.walk(tree) if isinstance(node, kinds)]


def new_name(name, chance):
    underscores = name[: len(name) - len(name.lstrip("_"))]
    return f"{underscores}{chance.choice(DECOYS)}{chance.getrandbits(24):x}"


def defined_names(trees):
    stored = [node for node in nodes(trees, ast.Name, ast.Attribute) if type(node.ctx) is ast.Store]
    return (
        {node.name for node in nodes(trees, ast.ClassDef, *FUNCTIONS)}
        | {node.arg for node in nodes(trees, ast.arg)}
        | {node.id for node in stored if isinstance(node, ast.Name)}
        | {node.attr for node in stored if getattr(getattr(node, "value", 0), "id", 0) == "self"}
    )


def foreign_names(trees):
    """Those that a library or a string may spell too."""
    texts = " ".join(str(node.value) for node in nodes(trees, ast.Constant))
    texts += " " + texts.replace("--", " ").replace("-", "_")
    yield from re.findall(r"\w+", " ".join([texts, *trees]))
    own = {part for path in trees for part in re.findall(r"\w+", path)}
    for node in nodes(trees, ast.Import, ast.ImportFrom):
        is_own = getattr(node, "level", 0) or getattr(node, "module", "").split(".")[0] in own
        for alias in [] if is_own else node.names:
            yield from (*alias.name.split("."), alias.asname)
    yield from (node.arg for node in nodes(trees, ast.keyword))
    for node in nodes(trees, ast.Attribute):
        if getattr(node.value, "id", "") != "self" and not has_member(trees, node):
            yield node.attr


def has_member(trees, attribute):
    """Whether a class of the program has the attribute, and it is not read from a library."""
    base = attribute
    while isinstance(base, ast.Attribute):
        base = base.value
    imported = {(alias.asname or alias.name).split(".")[0] for alias in nodes(trees, ast.alias)}
    is_called = any(call.func is attribute for call in nodes(trees, ast.Call))
    classes = nodes(trees, ast.ClassDef)
    methods = {node.name for each in classes for node in each.body if isinstance(node, FUNCTIONS)}
    if getattr(base, "id", "") in imported or attribute.attr in ("device", "dtype", "shape"):
        return False
    return attribute.attr in methods or not is_called


def is_free(name):
    return name not in DICTATED and not name.startswith("__") and not INTENT.search(name)


def rename_everything(trees, chance):
    """Classes, methods, attributes and variables."""
    if any(node.id in ("vars", "locals", "globals", "dir") for node in nodes(trees, ast.Name)):
        return
    formats = [part for text in nodes(trees, ast.JoinedStr) for part in text.values]
    prefixes = tuple(part.value for part in formats if isinstance(part, ast.Constant))
    names = sorted(filter(is_free, defined_names(trees) - set(foreign_names(trees))))
    renamed = {name: new_name(name, chance) for name in names if not name.startswith(prefixes)}
    for node in nodes(trees, ast.AST):
        for field in ("id", "attr", "arg", "name", "asname"):
            if getattr(node, field, None) in renamed:
                setattr(node, field, renamed[getattr(node, field)])
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            node.names = [renamed.get(name, name) for name in node.names]


def rename_parameters(trees, chance):
    """Those that are always given by position, even if a library has a keyword of that name."""
    own = {node.name for node in nodes(trees, ast.ClassDef, *FUNCTIONS)}
    libraries = {a.asname or a.name for a in nodes(trees, ast.alias) if a.name not in own}
    spelled = {node.value for node in nodes(trees, ast.Constant)}
    for call in nodes(trees, ast.Call):
        if ast.unparse(call.func).split(".")[0] not in libraries or "partial" in ast.unparse(call):
            spelled |= {keyword.arg for keyword in call.keywords}
    if {"vars", "locals", "inspect"} & {node.id for node in nodes(trees, ast.Name)}:
        return
    for function in nodes(trees, *FUNCTIONS):
        for name in [each.arg for each in function.args.args if each.arg not in spelled]:
            inside = [node for part in function.body for node in ast.walk(part)]
            if not is_free(name) or any(
                getattr(node, "arg", 0) == name for node in inside if type(node) is ast.arg
            ):
                continue
            if any(isinstance(node, (ast.ClassDef, ast.Nonlocal)) for node in inside):
                continue
            renamed = new_name(name, chance)
            for node in [*function.args.args, *inside]:
                field = "arg" if isinstance(node, ast.arg) else "id"
                if getattr(node, field, None) == name:
                    setattr(node, field, renamed)


def add_docstrings(trees, chance):
    for node in nodes(trees, ast.Module, ast.ClassDef, *FUNCTIONS):
        text = "Not a lambda, nor copy.deepcopy(self).\n" * chance.choice([1, 20, 200])
        if ast.get_docstring(node) is None:
            node.body.insert(0, ast.Expr(ast.Constant(text)))


def reorder_methods(trees, chance):
    for owner in nodes(trees, ast.ClassDef):
        places = [at for at, node in enumerate(owner.body) if isinstance(node, FUNCTIONS)]
        methods = [owner.body[at] for at in places]
        names = [method.name for method in methods]
        outside = [node for node in owner.body if node not in methods]
        outside += [decorator for method in methods for decorator in method.decorator_list]
        read = {getattr(part, "id", "") for node in outside for part in ast.walk(node)}
        if len(set(names)) == len(names) and not read & set(names):
            chance.shuffle(methods)
            for at, method in zip(places, methods):
                owner.body[at] = method


def swap_arms(trees, _chance):
    for node in nodes(trees, ast.If, ast.IfExp):
        node.test = ast.UnaryOp(ast.Not(), node.test)
        node.body, node.orelse = node.orelse or [ast.Pass()], node.body
