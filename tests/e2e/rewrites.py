"""Ways to rewrite Python source that change neither its meaning nor the order of its statements.

Each takes the source and a seeded random generator, and returns the new source.
"""

import ast
import io
import re
import tokenize

COMMENTS = (
    "# self.hook = lambda x: x",
    "# copy.deepcopy(model); torch.save(model, 'a')",
    '# """ ([{ \\',
    "#: é 表 😀",
    "# class Hidden(nn.Module):",
    "#",
)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Lambda, ast.comprehension)


def tokens(source):
    return list(tokenize.generate_tokens(io.StringIO(source).readline))


def unparse(source, _chance):
    return ast.unparse(ast.parse(source)) + "\n"


def reindent(source, chance):
    """The first line of each statement. The lines that continue it stay, wherever that is."""
    unit = chance.choice([" ", "  ", " " * 8])
    return with_indentation(source, unit)


def indent_with_tabs(source, _chance):
    return with_indentation(source, "\t")


def with_indentation(source, unit):
    lines = source.split("\n")
    depth, starts_statement = 0, True
    for token in tokens(source):
        depth += (token.type == tokenize.INDENT) - (token.type == tokenize.DEDENT)
        if token.type == tokenize.NEWLINE:
            starts_statement = True
        elif starts_statement and token.string.strip() and token.type != tokenize.COMMENT:
            lines[token.start[0] - 1] = unit * depth + lines[token.start[0] - 1].lstrip()
            starts_statement = False
    return "\n".join(lines)


def break_lines(source, chance):
    """Puts blanks around punctuation, and line ends after it."""
    lines = source.split("\n")
    for token in reversed(tokens(source)):
        row, end = token.end[0] - 1, token.end[1]
        if token.type == tokenize.OP and token.string in ("(", "[", ".", "="):
            gap = chance.choice(["", " ", "\n" if token.string in "([" else " \\\n  "])
            before = chance.choice(["", " "]) if lines[row][: end - 1].strip() else ""
            lines[row] = lines[row][: end - 1] + before + token.string + gap + lines[row][end:]
    return "\n".join(lines)


def change_line_ends(source, chance):
    ends = chance.choice([["\r\n"], ["\r"], ["\n", "\r\n"]])
    return re.sub("\n", lambda _: chance.choice(ends), source.rstrip("\n"))


def add_comments(source, chance):
    lines = source.split("\n")
    for token in tokens(source):
        if token.type in (tokenize.NEWLINE, tokenize.NL) and chance.random() < 0.5:
            own_line = "\n" + " " * chance.randrange(12)
            lines[token.start[0] - 1] += chance.choice(["  ", own_line]) + chance.choice(COMMENTS)
    return "\n".join(lines)


def own_variables(node):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, SCOPES):
            yield from own_variables(child)


def fixed_names(function):
    """Names that are also bound or spelled in some other way than as a plain variable."""
    for node in ast.walk(function):
        if isinstance(node, ast.ClassDef):
            yield from own_variables(node)
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            yield from node.names
        if not isinstance(node, ast.keyword):
            yield from (getattr(node, field, None) for field in ("arg", "name", "asname", "rest"))


def rename_locals(source, chance):
    tree = ast.parse(source)
    for function in [node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)]:
        uses = [n for part in function.body for n in ast.walk(part) if isinstance(n, ast.Name)]
        if {"locals", "vars", "eval", "exec"} & {use.id for use in uses}:
            continue
        names = sorted(set(own_variables(function)) - set(fixed_names(function)))
        renamed = {name: f"v{chance.getrandbits(40):x}" for name in names}
        for use in uses:
            use.id = renamed.get(use.id, use.id)
    return ast.unparse(tree) + "\n"


def reorder_keywords(source, chance):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            chance.shuffle(node.keywords)
    return ast.unparse(tree) + "\n"
