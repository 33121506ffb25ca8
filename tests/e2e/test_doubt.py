"""Levels by the kind of condition, and objects that are no models."""

import textwrap

from support import ProjectTest

IMPORTS = "import argparse, copy, os, pickle, random, sys, threading, torch\nfrom torch import nn\n"
NET = """
class Net(nn.Module):
    def __init__(self, config, extra=False):
        super().__init__()
{}
"""
TRAINING = """
def train(batches):
    model = nn.Linear(1, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=1)
    lowest, kept = 1e9, []
    for epoch in {epochs}:
        loss = model(torch.ones(1)).sum()
        loss.backward()
        optimizer.step()
        {step}
    {end}
"""


class Doubt(ProjectTest):
    def levels(self, code):
        return [
            f["level"] for f in self.project({"net.py": IMPORTS + textwrap.dedent(code)}).findings()
        ]

    def built(self, *lines):
        return self.levels(NET.format("\n".join(" " * 8 + line for line in lines)))

    def test_the_machine_is_within_reach_and_an_option_is_not(self):
        for condition, level in [
            ("torch.cuda.device_count() > 1", "warning"),
            ("sys.platform.startswith('win')", "warning"),
            ("torch.distributed.get_rank() == 0", "warning"),
            ("int(os.environ.get('LOCAL_RANK', 0)) == 0", "warning"),
            ("os.environ.get('FAST')", "note"),
            ("extra and torch.cuda.is_available()", "note"),
            ("config.fast and torch.cuda.is_available()", "note"),
            ("config.fast", "note"),
        ]:
            with self.subTest(condition):
                self.assertEqual(
                    self.built(f"if {condition}:", "    self.lock = threading.Lock()"), [level]
                )

    def test_an_option_around_a_test_of_the_machine_decides(self):
        found = self.built(
            "if extra:", "    if torch.cuda.is_available():", "        self.f = lambda: 0"
        )
        self.assertEqual(found, ["note"])

    def test_a_guard_guards(self):
        for guard in ["torch.cuda.is_available()", "self.f is not None"]:
            with self.subTest(guard):
                stored = [
                    "self.f = None",
                    "if torch.cuda.is_available():",
                    "    self.f = lambda: 0",
                ]
                self.assertEqual(self.built(*stored, f"if {guard}:", "    self.f = None"), [])

    def test_faults_that_leave_a_path_open_stay_notes(self):
        arms = [
            "if config.a:",
            "    self.a = lambda: 0",
            "elif config.b:",
            "    self.b = lambda: 1",
        ]
        self.assertEqual(self.built(*arms), ["note"] * 2)
        self.assertEqual(self.built(*arms, "else:", "    self.c = lambda: 2"), ["warning"] * 3)

    def test_a_flag_counts_where_the_project_does_what_breaks(self):
        program = NET.format("        if extra:\n            self.lock = threading.Lock()") + (
            "parser = argparse.ArgumentParser()\n"
            "parser.add_argument('--extra', action='store_true')\n"
            "net = Net(None, parser.parse_args().extra)\n"
        )
        self.assertEqual(self.levels(program), ["note"])
        self.assertEqual(self.levels(program + "copy.deepcopy(net)\n"), ["warning"])

    def test_flags_that_are_made_from_a_signature(self):
        net = NET.format("        if extra:\n            self.f = lambda: 0")
        saves = "    torch.save(Net(None, {}), 'a')\n"
        main = "def main(extra=False):\n" + saves.format("extra")
        for program, level in [
            (main + "main()", "note"),
            (main + "import fire; fire.Fire(main)", "warning"),
            (main + "import typer; typer.run(main)", "warning"),
            (
                "import click\n@click.command()\n@click.option('--extra/--plain', default=False)\n"
                "def main(extra):\n" + saves.format("extra"),
                "warning",
            ),
            (
                "import dataclasses, tyro\n@dataclasses.dataclass\nclass Flags:\n"
                "    extra: bool = False\ndef main():\n" + saves.format("tyro.cli(Flags).extra"),
                "warning",
            ),
            (
                "from absl import app, flags\nflags.DEFINE_bool('extra', False, '')\n"
                "def main(rest):\n" + saves.format("flags.FLAGS.extra") + "app.run(main)",
                "warning",
            ),
        ]:
            with self.subTest(program):
                self.assertEqual(self.levels(net + program), [level])

    def running(self, *lines):
        head = "class Net(nn.Module):\n    def forward(self, x, mask, scale=None):\n"
        return self.levels(head + "\n".join(" " * 8 + line for line in lines))

    def test_the_data_is_within_reach(self):
        for condition, level in [
            ("len(x) > 1", "warning"),
            ("x.dim() == 3", "warning"),
            ("x.numel()", "warning"),
            ("random.random() < 0.5", "warning"),
            ("mask is not None", "warning"),
            ("mask is None", "note"),
            ("scale is not None", "note"),
        ]:
            with self.subTest(condition):
                found = self.running(f"if {condition}:", "    return x * torch.ones(3)")
                self.assertEqual(found, [level])

    # The meta device lets these pass, or cannot run them, so they have no recorded case.
    def test_mixtures_that_only_an_accelerator_refuses(self):
        for line, levels in [
            ("torch.eye(3)[x.long()]", ["warning"]),
            ("torch.zeros(3, 3)[:, x > 0] = 1", ["warning"]),
            ("x * x.type(torch.FloatTensor)", ["warning"]),
            ("x[torch.arange(3)]", []),
            ("torch.eye(3)[x.argmax()]", []),
            ("x * x.type(torch.FloatTensor).to(x.device)", []),
        ]:
            with self.subTest(line):
                self.assertEqual(self.running(line), levels)

    def test_an_item_of_a_list_lies_under_the_condition_that_added_it(self):
        for condition, level in [("not torch.cuda.is_available()", "note"), ("x.any()", "warning")]:
            with self.subTest(condition):
                found = self.running(
                    "losses = [x.sum()]",
                    f"if {condition}:",
                    "    losses.append(torch.tensor(0.0))",
                    "return torch.stack(losses)",
                )
                self.assertEqual(found, [level])

    def test_no_other_condition_hides_a_test_of_the_hardware_from_a_move(self):
        found = self.running(
            "if not torch.cuda.is_available():",
            "    if x.any():",
            "        return x * torch.ones(3)",
        )
        self.assertEqual(found, ["note"])

    def test_a_table_that_only_an_option_leaves_behind_may_be_indexed(self):
        found = self.built(
            "if extra:",
            "    self.table = torch.eye(3)",
            "else:",
            "    self.register_buffer('table', torch.eye(3))",
            "\n    def forward(self, x):\n        return self.table[x.long()]",
        )
        self.assertNotIn("warning", found)

    def test_a_function_that_asks_for_a_device_is_meant_for_any(self):
        for parameter, line, levels in [
            ("x", "return x * torch.ones(3), torch.ones(3, device=x.device)", ["warning"]),
            ("x: torch.Tensor", "return x.to(x.device) * torch.ones(3)", ["warning"]),
            ("x", "return x * torch.ones(3)", []),
            ("x", "return x * torch.ones(3).to(x.device)", []),
            ("x", "return (x.cpu() * torch.ones(3)).to(x.device)", []),
            ("x", "return x * torch.ones(x.width), x.device", []),
        ]:
            with self.subTest(line):
                self.assertEqual(self.levels(f"def scale({parameter}):\n    {line}"), levels)

    def test_annotations_tell_what_is_saved(self):
        program = (
            "import dataclasses, numpy, typing\n"
            "@dataclasses.dataclass\nclass Sizes:\n    width: int\n"
            "class Plain(typing.TypedDict):\n    width: int\n"
            "def save(value: {}):\n    torch.save({{'value': value}}, 'a.pt')\n"
            "def load():\n    return torch.load('a.pt')\n"
        )
        for annotation, levels in [
            ("Sizes", ["error"]),
            ("argparse.Namespace", ["error"]),
            ("numpy.ndarray", ["error"]),
            ("Plain", []),
            ("dict", []),
            ("numpy.ndarray | float", []),
        ]:
            with self.subTest(annotation):
                self.assertEqual(self.levels(program.format(annotation)), levels)
        self.assertEqual(self.levels(program.format("Sizes") + "save(Sizes(1))\n"), ["error"])

    def test_forwarded_workers_are_left_to_the_callers(self):
        loader = (
            "def load(data, workers=0):\n"
            "    return torch.utils.data.DataLoader(\n"
            "        data, num_workers=workers, collate_fn=lambda b: b)\n"
        )
        self.assertEqual(self.levels(loader), ["warning"])
        self.assertEqual(self.levels(loader + "load([1])\n"), ["note"])

    def test_what_saves_itself_is_judged_after_its_methods(self):
        holder = "class Vocabulary:\n    def fit(self):\n        self.split = lambda text: text\n"
        saves = "    def dump(self, file):\n        pickle.dump(self, file)\n"
        clears = "    def finish(self):\n        self.split = None\n"
        self.assertEqual(self.levels(holder), [])
        self.assertEqual(self.levels(holder + saves), ["warning"])
        self.assertEqual(self.levels(holder + saves + clears), ["note"])

    def test_a_dataset_may_open_its_file_in_the_worker(self):
        dataset = (
            "class Rows(torch.utils.data.Dataset):\n"
            "    def {}(self):\n        self.file = open('rows')\n"
        )
        self.assertEqual(self.levels(dataset.format("__init__")), ["warning"])
        self.assertEqual(self.levels(dataset.format("connect")), [])

    def test_a_snapshot_is_found_whatever_the_length_of_the_loop(self):
        for epochs in ["range(3)", "range(40)", "batches"]:
            with self.subTest(epochs):
                step, end = "kept.append(model.state_dict())", "model.load_state_dict(kept[0])"
                self.assertEqual(
                    self.levels(TRAINING.format(epochs=epochs, step=step, end=end)), ["error"]
                )

    def test_a_second_name_needs_a_record_and_a_reader(self):
        for step, end, levels in [
            ("if loss < lowest: lowest = loss; best = model", "return best", ["warning"]),
            ("if loss < lowest: lowest = loss; best = model", "return lowest", []),
            ("if loss < lowest: best = model", "return best", []),
        ]:
            with self.subTest(step + end):
                self.assertEqual(
                    self.levels(TRAINING.format(epochs="range(9)", step=step, end=end)), levels
                )

    def test_a_hook_that_only_watches_shares_no_weights(self):
        hook = ["self.fc = nn.Linear(1, 1)", "def log(*call):", "    print(self.fc.weight.norm())"]
        code = NET.format(
            "\n".join(" " * 8 + line for line in [*hook, "self.fc.register_forward_hook(log)"])
        )
        (finding,) = self.project({"net.py": IMPORTS + code}).findings()
        self.assertNotIn("alias", finding["breaks"])
