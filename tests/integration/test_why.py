"""`why` finds a culprit exactly where the operation fails, and the one that `check` names."""

import json
import re
import textwrap
from pathlib import Path

from support import ROOT, ProjectTest, run
from tools import execute, torch_python

ASKER = Path(__file__).with_name("ask_why.py")
# A fault on every path is reported on each arm, and a live model has taken only one.
ON_THE_OTHER_ARM = [("flow/both_branches_store_lambdas.py", "pickle", "activation", ["it.gate"])]


def parts(path):
    """`body[0].fc` and `body.0.fc` are the same."""
    return re.findall(r"[\w*]+", path)


def names_it(attribute, path):
    """`check` starts at the nearest model, has `*` for any layer, and stops at a container."""
    wanted, found = parts(attribute), parts(path)
    return any(
        all(part in ("*", other) for part, other in zip(wanted, found[start:]))
        for start in range(len(found) - len(wanted) + 1)
    )


class Comparison:
    version = None

    def answers(self, group, fewest):
        answers = json.loads(execute(torch_python(self.version), "-B", ASKER, group).stdout)
        self.assertGreater(len(answers), fewest)
        wrong = {name: it and it["wrong"] for name, it in answers.items() if not it or it["wrong"]}
        self.assertEqual(wrong, {})
        return answers

    def test_awkward_objects(self):
        answers = self.answers("awkward", 40)
        refused = {
            name: [culprit["path"] for culprit in answers[name]["culprits"]["load"]]
            for name in ("namespace", "transformer")
        }
        self.assertEqual(
            refused, {"namespace": ["it['args']", "it['args'].folder"], "transformer": ["it"]}
        )


class NewestTorch(Comparison, ProjectTest):
    version = "2.14"

    def test_every_model_case(self):
        answers = self.answers("cases", 250)
        flags = ("--output-format=json", "--min-level=warning", "--torch-version", self.version)
        differing = []
        for finding in run("check", *flags, "tests/cases").json()["findings"]:
            case = "/".join(finding["path"].split("/")[2:4])
            for operation in (
                {"deepcopy", "pickle"} & set(finding["breaks"]) if case in answers else ()
            ):
                paths = [culprit["path"] for culprit in answers[case]["culprits"][operation]]
                if not any(names_it(finding["attribute"] or "", path) for path in paths):
                    differing.append((case, operation, finding["attribute"], paths))
        self.assertEqual(differing, ON_THE_OTHER_ARM)

    def test_every_listed_value(self):
        self.answers("values", 400)

    def test_no_weights_are_copied(self):
        code = """
            import copy, resource, torch, pickleproof

            class Twin(torch.nn.Module):
                def __deepcopy__(self, memo):
                    twin = Twin()
                    twin.layer = copy.deepcopy(self.layer)
                    return twin

            def peak_kilobytes():
                return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

            own = Twin()
            own.layer = torch.nn.Embedding(10**8, 1, _weight=torch.empty(10**8, 1))
            model = torch.nn.Sequential(own.layer, own)
            model.register_buffer("table", torch.empty(10**8))
            before = peak_kilobytes()
            for operation in ("deepcopy", "pickle", "send"):
                assert pickleproof.why(model, operation) == []
            assert not model.table.is_shared()
            print(peak_kilobytes() - before)
        """
        package = {"PYTHONPATH": ROOT / "analyzer/python"}
        script = self.project({"big.py": textwrap.dedent(code)}).root / "big.py"
        said = execute(torch_python(self.version), "-B", script, env=package)
        self.assertLess(int(said.stdout), 100_000)


class OldTorch(Comparison, ProjectTest):
    version = "2.3"
