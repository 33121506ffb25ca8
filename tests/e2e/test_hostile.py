"""Input made to exhaust the program. Each gets an answer, or a refusal that names the limit, within
a cap on memory and CPU time; and a faulty file beside it is still reported.
"""

import contextlib
import json
import random
import resource
import unittest

from support import IS_SANITIZED, ProjectTest, places

MEMORY_BYTES = 2 << 30
CPU_SECONDS = 60
# Sanitizers reserve terabytes of addresses, and slow the program several times.
SANITIZED_CPU_SECONDS = 300
slow = unittest.skipIf(IS_SANITIZED, "spends all the steps of a run, which takes too long here")

HEAD = "import copy, os, torch\nfrom torch import nn\n"
FAULT = "self.fault = os"


def model(*statements, name="Net", base="nn.Module", parameters=""):
    body = "".join(f"        {line}\n" for line in ("super().__init__()", *statements))
    return f"class {name}({base}):\n    def __init__(self{parameters}):\n{body}"


def series(template, count):
    """The template for each `i` from 1 to `count`, where `h` is the number before."""
    return "".join(template.format(i=i, h=i - 1) for i in range(1, count + 1))


def used(value):
    """A model that stores the value, and is copied and saved."""
    uses = "net = Net()\ncopy.deepcopy(net)\ntorch.save(net, 'a')\n"
    return model(f"self.value = {value}") + uses


def notebook(*sources, **more):
    return json.dumps(
        {"cells": [{"cell_type": "code", "source": s, **more} for s in sources], "nbformat": 4}
    )


def cap():
    seconds = SANITIZED_CPU_SECONDS if IS_SANITIZED else CPU_SECONDS
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if not IS_SANITIZED:
        # macOS does not enforce this limit, and may refuse it.
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


class HostileTest(ProjectTest):
    def survive(self, files, threads=2):
        """The findings, and the messages of the problems, apart from the faulty neighbour's."""
        if isinstance(files, str):
            files = {"hostile.py": HEAD + files}
        project = self.project({**files, "neighbour.py": HEAD + model(FAULT)})
        report = project.report(f"--threads={threads}", preexec_fn=cap)
        self.assertIn("neighbour.py:6 stored-module", places(report["findings"]))
        findings = [each for each in report["findings"] if each["path"] != "neighbour.py"]
        return findings, [problem["message"] for problem in report["problems"]]

    def assert_answered(self, files, *rules):
        findings, problems = self.survive(files)
        self.assertEqual(problems, [])
        self.assertEqual({finding["rule"] for finding in findings}, set(rules))

    def assert_refused(self, files, limit):
        _, problems = self.survive(files)
        self.assertRegex("\n".join(problems), limit)

    def assert_found_or_refused(self, files):
        """For a fault that lies behind the hostile part: it may not be lost in silence."""
        findings, problems = self.survive(files)
        self.assertTrue(findings or problems)
        for problem in problems:
            self.assertIn("limit", problem)


class Text(HostileTest):
    def test_deep_indentation(self):
        lines = "".join(" " * depth + "if x:\n" for depth in range(3000))
        self.assert_refused(lines + " " * 3000 + "pass\n", "limit.* 100|100.*limit")

    def test_deep_brackets(self):
        for opening, closing in ("()", "[]", "{}", ("f(", ")"), ("(", "")):
            with self.subTest(opening + closing):
                self.assert_refused(used(opening * 200_000 + closing * 200_000), "200")

    def test_nesting_just_within_the_limits(self):
        self.assert_found_or_refused(used("[" * 190 + "os" + "]" * 190))

    def test_long_chains(self):
        links = (" + x", ".x", "()", "[0]", " if x else x", " and x", " < x", " ** x")
        for link in links:
            with self.subTest(link):
                self.assert_refused(used("x" + link * 300_000), "limit")

    def test_long_chains_of_prefixes(self):
        for prefix in ("-", "not ", "lambda: "):
            with self.subTest(prefix):
                self.assert_refused(used(prefix * 300_000 + "x"), "limit")

    def test_long_lines(self):
        self.assert_answered(used(f"os, '{'a' * 5_000_000}'"), "stored-module")
        self.assert_found_or_refused(used("[" + "0, " * 200_000 + "os]"))
        self.assert_found_or_refused("x = 0; " * 100_000 + "\n" + used("os"))

    def test_thousands_of_faults_on_one_line(self):
        self.assert_found_or_refused(model(series("self.a{i} = lambda: 0; ", 3000)))

    def test_random_bytes(self):
        chance = random.Random(1)
        alphabets = (range(256), range(1, 128), b"([{}])'\"\\\n\t :=,.#fx", b"def class:()\n  x")
        files = {
            f"random{number}.py": b"import torch\n" + bytes(chance.choices(alphabet, k=300_000))
            for number, alphabet in enumerate(alphabets)
        }
        findings, problems = self.survive(files)
        self.assertEqual(findings, [])
        self.assertGreaterEqual(len(problems), len(files))


class Recursion(HostileTest):
    def test_constructors_that_build_each_other(self):
        source = model("self.a, self.b = Net(), Other()", FAULT)
        source += model("self.a, self.b = Net(), Other()", name="Other")
        self.assert_answered(source, "stored-module")

    def test_classes_that_are_their_own_bases(self):
        files = {
            "a.py": HEAD + "from b import B\n" + model(FAULT, name="A", base="B, nn.Module"),
            "b.py": "from a import A\nclass B(A): pass\nclass C(C): pass\nclass D(D.D): pass\n",
        }
        self.assert_answered(files, "stored-module")

    def test_names_that_stand_for_each_other(self):
        files = {
            "a.py": HEAD + "from b import *\nfrom b import x\n" + model("self.x = x, y", FAULT),
            "b.py": "from a import *\nfrom a import x\nfrom b import *\n",
        }
        self.assert_answered(files, "stored-module")

    def test_special_methods_that_call_themselves(self):
        methods = ("getattr", "setattr", "call", "getstate", "deepcopy", "reduce", "iter", "new")
        source = "class Loop:\n" + "".join(
            f"    def __{name}__(self, *a): self.x = self.y; return copy.deepcopy(Loop()(*self))\n"
            for name in methods
        )
        self.assert_found_or_refused(source + used("Loop(), os"))

    def test_containers_that_hold_themselves(self):
        knots = {
            "list": "x = [os]; x.append(x); x += x; x.extend(x)",
            "dict": "x = {'os': os}; x['x'] = x; x.update(x); x = dict(x, y=x)",
            "tuple": "y = [os]; x = (y, y); y.append(x); isinstance(x, x)",
            "layers": "x = nn.Sequential(); x.append(x); x.os = os; x(x); x.apply(x); x.to(x)",
            "partial": "import functools; x = [os]; x.append(functools.partial(x, x)); x[1]()",
        }
        uses = "copy.deepcopy(x)\ntorch.save(x, 'x')\nf'{x}' + str(x)\nx == x\n"
        for kind, knot in knots.items():
            with self.subTest(kind):
                self.assert_found_or_refused(f"{knot}\n{used('x')}{uses}")


@slow
class Doubling(HostileTest):
    def test_calls(self):
        source = "def f0(): return os\n" + series("def f{i}(): f{h}(); return f{h}()\n", 50)
        self.assert_refused(source + used("f50()"), "limit on steps")

    def test_constructors(self):
        level = model("self.a, self.b = N{h}(), N{h}()", name="N{i}")
        self.assert_found_or_refused(model(FAULT, name="N0") + series(level, 40))

    def test_values(self):
        doublings = {
            "[os]": ("[x, x]", "x + x", "[*x, *x]", "x * 2", "[y for y in x for z in x]"),
            "(os,)": ("(x, x)", "x + x"),
            "{'a': os}": ("{{'a': x, 'b': x}}", "copy.deepcopy([x, x])"),
            "'a'": ("x + x", "f'{{x}}{{x}}'", "x.replace('a', x + x)", "x.join([x, x])"),
            "2": ("x * x", "x ** x", "x << x"),
            "nn.ReLU()": ("nn.Sequential(x, x)",),
        }
        for first, steps in doublings.items():
            for step in steps:
                with self.subTest(f"{first}, {step}"):
                    source = f"x = {first}\n" + series(f"x = {step}\n", 80)
                    self.assert_found_or_refused(source + used("x, os"))

    def test_diamonds_of_base_classes(self):
        level = "class L{i}(N{h}): pass\nclass R{i}(N{h}): pass\nclass N{i}(L{i}, R{i}): pass\n"
        self.assert_found_or_refused(model(FAULT, name="N0") + series(level, 60))

    def test_nested_loops(self):
        loops = [" " * depth + f"for i{depth} in (1, 2, os):" for depth in range(40)]
        self.assert_found_or_refused(model(*loops, " " * 40 + "self.x = i0", FAULT))

    def test_star_imports(self):
        both = "from a{0} import *\nfrom b{0} import *\n"
        files = {f"{side}{i}.py": both.format(i + 1) for i in range(60) for side in "ab"}
        files["net.py"] = HEAD + both.format(0) + used("missing, os")
        self.assert_found_or_refused(files)


class Multitudes(HostileTest):
    def test_branches_in_a_row(self):
        branches = [f"if option.a{i}: self.a{i} = self.b = {i}" for i in range(5000)]
        self.assert_found_or_refused(model(*branches, FAULT, parameters=", option"))

    def test_branches_of_one_statement(self):
        branches = [f"elif option == {i}: self.a = {i}" for i in range(5000)]
        source = model("if option: pass", *branches, FAULT, parameters=", option")
        self.assert_refused(source, "400")

    def test_early_returns(self):
        branches = [f"self.a{i} = {i}\n        if option.a{i}: return" for i in range(5000)]
        self.assert_found_or_refused(model(FAULT, *branches, parameters=", option"))

    @slow
    def test_a_chain_of_classes(self):
        source = model(FAULT, name="N0") + series("class N{i}(N{h}): pass\n", 5000)
        self.assert_found_or_refused(source)

    @slow
    def test_questions_about_a_chain_of_classes(self):
        lines = ["class Z: pass", "class C: pass", *["class C(C): pass"] * 30000, "c = C()"]
        source = model(*lines, *["isinstance(c, Z)"] * 40000, FAULT)
        self.assert_found_or_refused(source)

    @slow
    def test_many_names_that_many_star_imports_lack(self):
        files = {f"lib/part{i}.py": "" for i in range(1, 501)}
        files["lib/__init__.py"] = series("from .part{i} import *\n", 500)
        files["net.py"] = (
            f"{HEAD}import lib\ndef read():\n"
            + series("    lib.name{i}\n", 1000)
            + series("def use{i}(): read()\n", 300)
            + model(FAULT)
        )
        self.assert_found_or_refused(files)

    @slow
    def test_a_chain_of_constructors(self):
        source = model(FAULT, name="N0") + series(model(name="N{i}", base="N{h}"), 3000)
        self.assert_refused(source, "limit")

    def test_a_list_of_many_stored_modules(self):
        self.assert_found_or_refused(model("self.all = [" + "os, " * 100_000 + "]"))

    def test_a_chain_of_calls(self):
        source = "def f0(): return os\n" + series("def f{i}(): return f{h}()\n", 5000)
        self.assert_refused(source + used("f5000()"), "limit on call depth")

    def test_a_chain_of_names(self):
        self.assert_found_or_refused("x0 = os\n" + series("x{i} = x{h}\n", 20_000) + used("x20000"))

    def test_a_chain_of_objects(self):
        self.assert_found_or_refused("x = os\n" + "x = [x]\n" * 20_000 + used("x, os"))

    def test_chains_of_imports(self):
        for names in ("x", "*"):
            with self.subTest(names):
                files = {f"m{i + 1}.py": f"from m{i} import {names}\n" for i in range(3000)}
                files["m0.py"] = "import os as x\n"
                files["net.py"] = HEAD + f"from m3000 import {names}\n" + used("x")
                self.assert_found_or_refused(files)

    @slow
    def test_roots_that_each_reach_the_limit_on_steps(self):
        source = "def f0(x): return x\n" + series("def f{i}(x): f{h}(x); return f{h}(x)\n", 30)
        source += series(model("self.x = f30(lambda: 0)", name="N{i}"), 3000)
        findings, problems = self.survive(source, threads=1)
        self.assertIn("many in a row", problems[-1])
        self.assertEqual((findings, problems), self.survive(source, threads=3))

    @slow
    def test_files_that_each_reach_the_limit_on_steps(self):
        source = "def f0(x): return x\n" + series("def f{i}(x): f{h}(x); return f{h}(x)\n", 30)
        user = HEAD + "from tree import f30\n" + model("self.x = f30(lambda: 0)")
        files = {f"m{i}.py": user for i in range(2000)}
        self.assert_refused({**files, "tree.py": source}, "many in a row")


class Notebooks(HostileTest):
    def test_cut_at_every_byte(self):
        whole = notebook(HEAD, ["x = 'é\\n'\n", "😀"], outputs=[{"a": [1.5, None]}])
        files = {f"cut{size}.ipynb": whole[:size] for size in range(1, len(whole))}
        self.assertEqual(len(self.survive(files)[1]), len(files))

    def test_deep_outputs_that_are_closed_again(self):
        deep = "[" * 1_000_000 + "]" * 1_000_000
        text = notebook(HEAD + model(FAULT), outputs="DEEP").replace('"DEEP"', deep)
        self.assert_found_or_refused({"deep.ipynb": text})

    def test_thousands_of_cells(self):
        cells = notebook(*["%time x = 1"] * 50_000, HEAD + model(FAULT))
        self.assert_answered({"long.ipynb": cells}, "stored-module")

    def test_thousands_of_cells_with_an_open_bracket(self):
        self.assert_refused({"open.ipynb": notebook(*["x = ("] * 50_000)}, "100")
