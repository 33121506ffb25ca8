"""What unit_dump should print for a file, worked out from CPython's own syntax tree."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

OPERATORS = dict(
    pair.split(":")
    for pair in "Add:+ UAdd:+ Sub:- USub:- Mult:* Div:/ FloorDiv:// Mod:% Pow:** MatMult:@ "  # noqa: SIM905
    "LShift:<< RShift:>> BitAnd:& BitOr:| BitXor:^ Invert:~ Eq:== NotEq:!= Lt:< LtE:<= Gt:> "
    "GtE:>= Is:is IsNot:is-not In:in NotIn:not-in And:and Or:or ListComp:list SetComp:set "
    "DictComp:dict GeneratorExp:generator".split()
)
# The nodes that are a word followed by fields. A field in brackets is a block.
PLAIN = {
    "Attribute": "attribute attr value",
    "Subscript": "subscript value slice",
    "Slice": "slice lower upper step",
    "Starred": "star value",
    "Tuple": "tuple elts",
    "List": "list elts",
    "Set": "set elts",
    "BinOp": "binary op left right",
    "IfExp": "conditional test body orelse",
    "NamedExpr": "walrus target value",
    "Await": "await value",
    "Yield": "yield value",
    "Assign": "assign value targets",
    "AugAssign": "augmented op value target",
    "Delete": "del targets",
    "Return": "return value",
    "Raise": "raise exc",
    "Assert": "assert test",
    "Break": "break",
    "Continue": "continue",
    "While": "while test [body] [orelse]",
    "For": "for target iter [body] [orelse]",
    "Try": "try [body] [orelse] [finalbody] handlers",
    "TryStar": "try [body] [orelse] [finalbody] handlers",
    "ExceptHandler": "except type name [body]",
    "With": "with [body] items",
    "withitem": "item context_expr optional_vars",
    "Match": "match subject cases",
    "Global": "global names",
    "Nonlocal": "nonlocal names",
}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def quoted(value: str | bytes) -> str:
    if isinstance(value, str):
        value = re.sub("[\ud800-\udfff]", "\ufffd", value).encode()
    escaped = re.sub(rb'[^ -~]|["\\]', lambda found: b"\\x%02x" % found[0][0], value)
    return f'"{escaped.decode()}"'


def group(*parts: str) -> str:
    return "(" + " ".join(part for part in parts if part) + ")"


def is_left_out(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return isinstance(node.value.value, (str, bytes))
    return isinstance(node, ast.Pass)


def within_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all below them, but not the bodies of definitions."""
    for node in nodes:
        yield node
        children: Iterable[ast.AST] = ast.iter_child_nodes(node)
        if isinstance(node, (*DEFINITIONS, ast.Lambda)):
            body = node.body if isinstance(node.body, list) else [node.body]
            children = [child for child in children if child not in body]
        yield from within_scope(children)


def imported(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    name = alias.name
    if isinstance(statement, ast.ImportFrom):
        name = f"{'.' * statement.level}{statement.module or ''}:{name}"
    return f"{name}>{alias.asname}" if alias.asname else name


def bound_names(statement: ast.stmt) -> set[str]:
    """The names that the statement certainly binds or deletes. The outline may list more."""
    nodes = list(within_scope([statement]))
    local = {
        name
        for node in nodes
        if isinstance(node, ast.comprehension)
        for name in ast.walk(node.target)
    }
    names: set[str | None] = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load) and node not in local:
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, (*DEFINITIONS, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)):
            names.add(node.name)
    return {name for name in names if name}


class Printer:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.line_starts = [0, *accumulate(len(line) + 1 for line in text.split(b"\n"))]
        self.level = 0
        # For each piece, in the order of printing.
        self.bound: list[set[str]] = []

    def start(self, node: ast.stmt | ast.expr | ast.alias) -> int:
        return self.line_starts[node.lineno - 1] + node.col_offset

    def end(self, node: ast.stmt) -> int:
        return self.line_starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)

    def unit(self, module: ast.Module) -> str:
        """The dump, without the bound names and the texts of annotations."""
        top = set(within_scope(module.body))
        imports = sorted(
            (self.start(alias), "global" if node in top else "local", imported(node, alias))
            for node in ast.walk(module)
            if isinstance(node, IMPORTS)
            for alias in node.names
        )
        lines = "".join(f"\n{scope} import at {at}: {name}" for at, scope, name in imports)
        return (lines + self.pieces(module.body)).strip()

    def pieces(self, body: list[ast.stmt]) -> str:
        return "".join(self.piece(node) for node in body if not is_left_out(node))

    def piece(self, node: ast.stmt) -> str:
        kind, start = "import" if isinstance(node, IMPORTS) else "statement", self.start(node)
        if isinstance(node, DEFINITIONS):
            kind = "class" if isinstance(node, ast.ClassDef) else "function"
            if node.decorator_list:
                start = self.text.rindex(b"@", 0, self.start(node.decorator_list[0]))
        self.bound.append(bound_names(node))
        return f"\n{'  ' * self.level}{kind} {start}-{self.end(node)}: {self.show(node)}"

    def block(self, body: list[ast.stmt]) -> str:
        return group("block", self.show([n for n in body if not is_left_out(n)])) if body else "_"

    def show(self, node: object) -> str:
        if node is None or isinstance(node, str):
            return node or "_"
        if isinstance(node, list):
            return " ".join(map(self.show, node))
        kind = type(node).__name__.removeprefix("Async")
        if kind in PLAIN:
            word, *fields = PLAIN[kind].split()
            return group(word, *(self.field(node, field) for field in fields))
        if isinstance(node, COMPREHENSIONS):
            return self.comprehension(node)
        return OPERATORS.get(kind) or str(getattr(self, f"show_{kind.lower()}")(node))

    def field(self, node: object, name: str) -> str:
        value = getattr(node, name.strip("[]"))
        return self.block(value) if name.startswith("[") else self.show(value)

    def show_name(self, node: ast.Name) -> str:
        return node.id

    def show_expr(self, node: ast.Expr) -> str:
        return self.show(node.value)

    def show_constant(self, node: ast.Constant) -> str:
        value = node.value
        if isinstance(value, (str, bytes)):
            return "b" * isinstance(value, bytes) + quoted(value)
        if isinstance(value, float):
            return f"{value:.17g}f"
        if isinstance(value, complex) or (isinstance(value, int) and value >= 2**63):
            return "?"
        return "..." if value is ... else str(value)

    def show_joinedstr(self, node: ast.JoinedStr) -> str:
        return group("fstring", *(part for part in map(self.show, node.values) if part != '""'))

    def show_formattedvalue(self, node: ast.FormattedValue) -> str:
        value = self.show(node.value)
        return group("formatted", value) if node.conversion >= 0 or node.format_spec else value

    def arguments(self, nodes: Sequence[ast.expr | ast.keyword]) -> str:
        return self.show(sorted(nodes, key=lambda node: (node.lineno, node.col_offset)))

    def show_call(self, node: ast.Call) -> str:
        return group("call", self.show(node.func), self.arguments([*node.args, *node.keywords]))

    def show_keyword(self, node: ast.keyword) -> str:
        return group(f"keyword {node.arg}" if node.arg else "double-star", self.show(node.value))

    def pair(self, key: ast.expr | None, value: ast.expr) -> str:
        return group(f"pair {self.show(key)}" if key else "double-star", self.show(value))

    def show_dict(self, node: ast.Dict) -> str:
        return group("dict", *map(self.pair, node.keys, node.values))

    def comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> str:
        is_dict = isinstance(node, ast.DictComp)
        parts = [self.pair(node.key, node.value) if is_dict else self.show(node.elt)]  # type: ignore[union-attr]
        for clause in node.generators:
            parts.append(group("for", self.show([clause.target, clause.iter])))
            parts += [group("if", self.show(test)) for test in clause.ifs]
        return group("comprehension", OPERATORS[type(node).__name__], *parts)

    def show_unaryop(self, node: ast.UnaryOp) -> str:
        word = "not" if isinstance(node.op, ast.Not) else f"unary {self.show(node.op)}"
        return group(word, self.show(node.operand))

    def chain(self, word: str, parts: list[str]) -> str:
        return f"({word} " * (len(parts) - 1) + parts[0] + "".join(f" {p})" for p in parts[1:])

    def show_boolop(self, node: ast.BoolOp) -> str:
        return self.chain(self.show(node.op), [self.show(value) for value in node.values])

    def show_compare(self, node: ast.Compare) -> str:
        links = zip(node.ops, [node.left, *node.comparators], node.comparators, strict=False)
        return self.chain("and", [group("compare", self.show(list(link))) for link in links])

    def show_yieldfrom(self, node: ast.YieldFrom) -> str:
        return group("yield", group("star", self.show(node.value)))

    def show_annassign(self, node: ast.AnnAssign) -> str:
        return group("annotated", self.show([node.value, node.target]))

    def show_typealias(self, node: object) -> str:
        return group("assign ?", self.field(node, "name"))

    def show_if(self, node: ast.If) -> str:
        body, rest = self.block(node.body), node.orelse
        is_nested = bool(rest) and isinstance(rest[0], ast.If)
        is_elif = is_nested and self.text.startswith(b"elif", self.start(rest[0]))
        otherwise = self.show(rest) if is_elif else self.block(rest)
        return group("if", self.show(node.test), body, otherwise)

    def show_import(self, node: ast.Import | ast.ImportFrom) -> str:
        return group("import", *(imported(node, alias) for alias in node.names))

    show_importfrom = show_import

    def literals(self, pattern: ast.pattern) -> list[str] | None:
        if isinstance(pattern, ast.MatchAs):
            return self.literals(pattern.pattern) if pattern.pattern else []
        if isinstance(pattern, ast.MatchSingleton):
            return [str(pattern.value)]
        if isinstance(pattern, ast.MatchValue) and not isinstance(pattern.value, ast.BinOp):
            return [self.show(pattern.value)]
        if not isinstance(pattern, ast.MatchOr):
            return None
        alternatives = [self.literals(alternative) for alternative in pattern.patterns]
        if [] in alternatives:
            return []
        return None if None in alternatives else [x for xs in alternatives for x in xs or []]

    def captures(self, pattern: ast.AST) -> list[str]:
        own = getattr(pattern, "name", None) or getattr(pattern, "rest", None)
        inner = [name for child in ast.iter_child_nodes(pattern) for name in self.captures(child)]
        return [*inner, own] if own else inner

    def show_match_case(self, node: ast.match_case) -> str:
        literals = self.literals(node.pattern)
        return group(
            "case",
            "_" if literals is None else group("tuple", *literals),
            group("tuple", *self.captures(node.pattern)),
            self.show(node.guard),
            self.block(node.body),
        )

    def parameters(self, given: ast.arguments) -> str:
        names = [f"/{arg.arg}" for arg in given.posonlyargs] + [arg.arg for arg in given.args]
        defaults: list[ast.expr | None] = [None] * (len(names) - len(given.defaults))
        pairs = list(zip(names, [*defaults, *given.defaults], strict=True))
        pairs += [(f"*{given.vararg.arg}", None)] if given.vararg else []
        pairs += zip([f"={arg.arg}" for arg in given.kwonlyargs], given.kw_defaults, strict=True)
        pairs += [(f"**{given.kwarg.arg}", None)] if given.kwarg else []
        shown = (f"{name}={self.show(value)}" if value else name for name, value in pairs)
        return f"[{' '.join(shown)}]"

    def generator_mark(self, body: Iterable[ast.AST]) -> str:
        yields = any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in within_scope(body))
        return "generator" * yields

    def decorators(self, nodes: list[ast.expr]) -> str:
        return " ".join(f"@{self.show(node)}" for node in nodes)

    def show_lambda(self, node: ast.Lambda) -> str:
        mark = self.generator_mark([node.body])
        return group("lambda", mark, self.parameters(node.args), self.show(node.body))

    def show_functiondef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
        return group(
            f"def {node.name}",
            "async" * isinstance(node, ast.AsyncFunctionDef),
            self.generator_mark(node.body),
            self.decorators(node.decorator_list),
            self.parameters(node.args),
            self.block(node.body),
        )

    def show_classdef(self, node: ast.ClassDef) -> str:
        bases = self.arguments([*node.bases, *node.keywords])
        header = group("class", node.name, self.decorators(node.decorator_list), bases)
        self.level += 1
        body = self.pieces(node.body)
        self.level -= 1
        return f"{header[:-1]}{body})"
