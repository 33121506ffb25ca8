"""Configuration files, followed into the code that loads them."""

from support import ProjectTest
from test_server import ServerTest

NET = """
    from torch import nn

    class Net(nn.Module):
        def __init__(self, width=4, norm="none"):
            super().__init__()
            self.layer = nn.Linear(width, width)
            if norm == "weight":
                self.layer = nn.utils.weight_norm(self.layer)
"""
FAULTY = "net:\n  width: 8\n  norm: weight\n"
HARMLESS = "net:\n  width: 8\n"
OPTION = "parser = argparse.ArgumentParser()\nparser.add_argument('--config'{})\n"
FROM_OPTION = "model = Net(**yaml.safe_load(open(parser.parse_args().config))['net'])"
FROM_FILE = "model = Net(**yaml.safe_load(open('a.yaml'))['net'])"
HYDRA = """
    import copy, hydra, torch

    @hydra.main(config_path="conf", config_name="train")
    def main(cfg):
        copy.deepcopy(hydra.utils.instantiate(cfg.net))

    main()
"""


def program(code):
    return (
        "import argparse, copy, json, os, tomllib, yaml\nfrom pathlib import Path\n"
        "from importlib import resources\n"
        f"from omegaconf import OmegaConf\nfrom net import Net\n{code}\ncopy.deepcopy(model)\n"
    )


class ConfigurationTest(ProjectTest):
    def alarms(self, files, *arguments):
        findings = self.project({"net.py": NET, **files}).findings(*arguments)
        return [finding for finding in findings if finding["level"] != "note"]

    def assert_led_by(self, alarms, level, *lines):
        self.assertEqual([alarm["level"] for alarm in alarms], [level])
        trace = [f"{step['path']}:{step['line']}" for step in alarms[0]["trace"]]
        self.assertEqual(trace[: len(lines)], list(lines))


class PickedByTheCode(ConfigurationTest):
    def test_each_way_to_a_file_gives_its_line(self):
        files = {
            "conf/__init__.py": "",
            "conf/a.yaml": FAULTY,
            "conf/a.json": '{\n\t"net": {"é": "\\ud83d\\ude00",\n"norm": "weight"}}',
            "conf/a.toml": "[net]\nwidth = 8\nnorm = 'weight'\n",
        }
        here = "os.path.dirname(os.path.abspath(__file__))"
        for ending, load in [
            ("yaml", "yaml.safe_load(open('conf/a.yaml'))"),
            ("yaml", f"yaml.load(open(os.path.join({here}, 'conf', 'a.yaml')).read(), None)"),
            ("yaml", "OmegaConf.load(Path(__file__).resolve().parents[0] / 'conf/a.yaml')"),
            ("yaml", "yaml.safe_load(open(os.path.join(os.getcwd(), 'conf/a.yaml')))"),
            ("yaml", "OmegaConf.load((Path.cwd() / 'conf/a').with_suffix('.yaml'))"),
            ("yaml", "OmegaConf.load(os.path.split(__file__)[0] + '/conf/a.yaml')"),
            ("yaml", "yaml.safe_load((resources.files('conf') / 'a.yaml').read_text())"),
            ("json", "json.loads(Path('conf/a.json').read_text())"),
            ("toml", "tomllib.load((Path(__file__).parent / 'conf' / 'a.toml').open('rb'))"),
        ]:
            with self.subTest(load):
                main = program(f"model = Net(norm={load}['net']['norm'])")
                alarms = self.alarms({**files, "main.py": main})
                self.assert_led_by(alarms, "error", f"conf/a.{ending}:3")

    def test_a_byte_order_mark_and_windows_line_ends_change_nothing(self):
        saved = b"\xef\xbb\xbf" + FAULTY.replace("\n", "\r\n").encode()
        alarms = self.alarms({"a.yaml": saved, "main.py": program(FROM_FILE)})
        self.assert_led_by(alarms, "error", "a.yaml:3")

    def test_a_neighbour_of_the_file_proves_nothing(self):
        files = {"a.yaml": HARMLESS, "b.yaml": FAULTY, "main.py": program(FROM_FILE)}
        self.assertEqual(self.alarms(files), [])

    def test_anchors_are_merged_under_the_own_keys(self):
        for own, count in [("width: 2", 1), ("norm: batch", 0)]:
            text = f"base: &base\n  norm: weight\nnet:\n  {own}\n  <<: *base\n"
            self.assertEqual(
                len(self.alarms({"a.yaml": text, "main.py": program(FROM_FILE)})), count
            )

    def test_an_interpolation_sees_what_was_merged_later(self):
        main = program(
            "model = Net(**OmegaConf.merge(OmegaConf.load('a.yaml'), OmegaConf.load('b.yaml')).net)"
        )
        files = {"a.yaml": "kind: none\nnet:\n  norm: ${kind}\n", "b.yaml": "kind: weight\n"}
        self.assert_led_by(self.alarms({**files, "main.py": main}), "error", "b.yaml:1", "a.yaml:3")

    def test_a_merge_in_place_may_switch_the_fault_off(self):
        for merge in ["with({'net': {'norm': 'none'}})", "with_dotlist(['net.norm=none'])"]:
            main = program(f"c = OmegaConf.load('a.yaml')\nc.merge_{merge}\nmodel = Net(**c.net)")
            self.assertEqual(self.alarms({"a.yaml": FAULTY, "main.py": main}), [])

    def test_naming_only_the_file_reports_its_fault(self):
        files = {"a.yaml": FAULTY, "b.yaml": FAULTY, "main.py": program(FROM_FILE)}
        self.assert_led_by(self.alarms(files, "a.yaml"), "error", "a.yaml:3")
        self.assertEqual(self.alarms(files, "b.yaml"), [])


class PickedOnTheCommandLine(ConfigurationTest):
    def test_a_shipped_file_is_a_warning_that_names_it(self):
        for default in [", default='conf/a.yaml'", ", required=True"]:
            main = program(OPTION.format(default) + FROM_OPTION)
            alarms = self.alarms({"conf/a.yaml": HARMLESS, "conf/b.yaml": FAULTY, "main.py": main})
            self.assert_led_by(alarms, "warning", "conf/b.yaml:3")
            self.assertIn("with the configuration `conf/b.yaml`", alarms[0]["message"])

    def test_a_later_configuration_does_not_hide_what_an_earlier_one_saves(self):
        train = OPTION.format(", default='conf/a.yaml'") + (
            "cfg = OmegaConf.load(parser.parse_args().config)\nmodel = Net()\n"
            "import torch\ntorch.save({'cfg': cfg if cfg.keep else None}, 'last.pt')"
        )
        files = {f"conf/{name}.yaml": f"keep: {name == 'b'}\n" for name in "abc"}
        files |= {"train.py": program(train), "use.py": "import torch\ntorch.load('last.pt')\n"}
        self.assertIn("`conf/b.yaml`", self.alarms(files)[0]["message"])

    def test_configurations_that_no_program_had_room_for_are_a_problem(self):
        build = OPTION.format("") + FROM_OPTION + "\n"
        padding = "".join(f"  key{i}: {i}\n" for i in range(5000))
        files = {f"conf/{i}.yaml": f"{HARMLESS}rest:\n{padding}" for i in range(100)}
        files |= {"net.py": NET, "tool.py": program(build)}
        [problem] = self.project(files).report()["problems"]
        self.assertIn("limit on configurations", problem["message"])
        files["train.py"] = program(build + "model(1).backward()")
        self.assertEqual(self.project(files).report()["problems"], [])

    def test_a_setting_may_decide_the_use_and_a_further_condition_keeps_the_name(self):
        main = OPTION.format(", default='a.yaml'") + (
            "def main():\n    model = Net(norm='weight' if os.name == 'nt' else 'none')\n"
            "    if yaml.safe_load(open(parser.parse_args().config))['average']:\n"
            "        copy.deepcopy(model)\nmodel = main()"
        )
        files = {"a.yaml": "average: no\n", "b.yaml": "average: yes\n", "main.py": program(main)}
        [alarm] = [each for each in self.alarms(files) if "deepcopy` fails" in each["message"]]
        self.assert_led_by([alarm], "warning", "b.yaml:1")
        self.assertIn("with the configuration `b.yaml`, when `", alarm["message"])

    def test_a_program_need_import_no_model(self):
        main = HYDRA.replace("copy, hydra, torch", "copy, hydra")
        files = {"main.py": main, "conf/train.yaml": FAULTY + "  _target_: net.Net\n"}
        self.assert_led_by(self.alarms(files), "error", "conf/train.yaml:3")

    def test_one_option_may_be_loaded_in_two_places(self):
        main = program(
            OPTION.format("") + "path = parser.parse_args().config\n"
            "yaml.safe_load(open(path))['net']\nmodel = Net(**yaml.safe_load(open(path))['net'])"
        )
        self.assert_led_by(self.alarms({"b.yaml": FAULTY, "main.py": main}), "warning", "b.yaml:3")

    def test_settings_that_go_out_of_sight_fit_by_the_keys_that_the_program_spells(self):
        load = "yaml.safe_load(open(parser.parse_args().config))"
        main = program(OPTION.format("") + f"model = Net(**argparse.Namespace(**{load}).net)")
        self.assert_led_by(self.alarms({"b.yaml": FAULTY, "main.py": main}), "warning", "b.yaml:3")
        self.assertEqual(self.alarms({"site.yaml": FAULTY + "port: 1\n", "main.py": main}), [])

    def test_hydra_without_a_name_takes_each_file_at_the_top(self):
        files = {
            "main.py": HYDRA.replace(', config_name="train"', ""),
            "conf/a.yaml": HARMLESS + "  _target_: net.Net\n",
            "conf/b.yaml": FAULTY + "  _target_: net.Net\n",
        }
        self.assert_led_by(self.alarms(files), "warning", "conf/b.yaml:3")

    def test_a_file_with_other_keys_does_not_fit(self):
        main = program(OPTION.format(", default='a.yaml'") + FROM_OPTION)
        files = {"a.yaml": HARMLESS + "data: x\n", "site.yaml": FAULTY + "port: 1\n"}
        self.assertEqual(self.alarms({**files, "main.py": main}), [])

    def test_an_experiment_overrides_a_group_of_hydra(self):
        files = {
            "main.py": HYDRA,
            "conf/train.yaml": "defaults:\n  - _self_\n  - net: small\n  - experiment: null\n",
            "conf/net/small.yaml": "_target_: net.Net\n",
            "conf/experiment/x.yaml": "# @package _global_\nnet:\n  norm: weight\n",
        }
        self.assert_led_by(self.alarms(files), "warning", "conf/experiment/x.yaml:3")

    def test_the_defaults_list_is_in_the_trace(self):
        files = {
            "main.py": HYDRA,
            "conf/train.yaml": "defaults:\n  - net: small\n  - override net: large\n",
            "conf/net/small.yaml": "_target_: net.Net\n",
            "conf/net/large.yaml": "defaults: [small]\nnorm: weight\n",
        }
        alarms = self.alarms(files, "conf/train.yaml")
        self.assertEqual([alarm["level"] for alarm in alarms], ["error"])

    def test_a_runner_builds_each_python_configuration(self):
        files = {
            "net.py": NET.replace(
                "    class",
                "    from mmengine import MODELS\n    @MODELS.register_module()\n    class",
            ),
            "configs/_base_/net.py": "model = dict(type='Net')\n",
            "configs/a.py": "_base_ = '_base_/net.py'\nmodel = dict(\n  norm='weight')\n",
            "tools/train.py": "import argparse, torch\nfrom mmengine import Config\n"
            "from mmengine.runner import Runner\n" + OPTION.format("") + "def main():\n"
            "    Runner.from_cfg(Config.fromfile(parser.parse_args().config)).train()\n"
            "main()\n",
        }
        alarms = self.alarms(files)
        self.assertEqual([alarm["level"] for alarm in alarms], ["warning"])
        self.assertIn(("configs/a.py", 3), [(s["path"], s["line"]) for s in alarms[0]["trace"]])


class Shown(ServerTest):
    def setUp(self):
        super().setUp()
        self.user = self.project({"net.py": NET, "a.yaml": FAULTY, "main.py": program(FROM_FILE)})

    def test_every_format_has_the_line(self):
        for name, line in [
            *((name, r"a\.yaml:3") for name in ("text", "concise", "github", "gitlab")),
            ("json", r'"a\.yaml",\s*"line":\s*3'),
            ("sarif", r'(?s)"uri":\s*"a\.yaml".{,200}"startLine":\s*3'),
        ]:
            with self.subTest(name):
                self.assertRegex(self.user.run("check", "--output-format", name).stdout, line)

    def test_the_editor_shows_the_line_and_follows_the_file(self):
        editor = self.editor(self.user)
        editor.open("net.py")
        [shown] = editor.diagnostics("net.py")
        first = shown["relatedInformation"][0]["location"]
        self.assertEqual((first["uri"], first["range"]["start"]["line"]), (editor.uri("a.yaml"), 2))
        for text, is_error in [(HARMLESS, False), (FAULTY, True)]:
            self.user.write({"a.yaml": text})
            changes = [{"uri": editor.uri("a.yaml"), "type": 2}]
            editor.notify("workspace/didChangeWatchedFiles", {"changes": changes})
            severities = [each["severity"] for each in editor.diagnostics("net.py")]
            self.assertEqual(1 in severities, is_error)

    def test_the_editor_follows_the_file_while_it_is_typed(self):
        editor = self.editor(self.user)
        editor.open("net.py")
        editor.notify(
            "textDocument/didOpen", {"textDocument": editor.item("a.yaml", FAULTY, "yaml")}
        )
        editor.edit("a.yaml", "weight", "batch")
        self.assertNotIn(1, [each["severity"] for each in editor.diagnostics("net.py")])
        self.assertEqual(editor.diagnostics("a.yaml"), [])

    def test_the_editor_tries_a_file_that_is_new(self):
        user = self.project({"net.py": NET, "main.py": program(OPTION.format("") + FROM_OPTION)})
        editor = self.editor(user)
        editor.open("net.py")
        self.assertNotIn(2, [each["severity"] for each in editor.diagnostics("net.py")])
        user.write({"b.yaml": FAULTY})
        changes = [{"uri": editor.uri("b.yaml"), "type": 1}]
        editor.notify("workspace/didChangeWatchedFiles", {"changes": changes})
        self.assertIn(2, [each["severity"] for each in editor.diagnostics("net.py")])


class BadFiles(ConfigurationTest):
    def problems(self, text, *arguments, code=FROM_FILE):
        project = self.project({"net.py": NET, "a.yaml": text, "main.py": program(code)})
        return project.report(*arguments)["problems"]

    def test_a_broken_file_is_a_problem_only_if_it_is_loaded(self):
        broken = "net:\n  a: 1\n b: 2\n"
        self.assertEqual([(p["path"], p["line"]) for p in self.problems(broken)], [("a.yaml", 3)])
        self.assertEqual(self.problems(broken, "a.yaml", code="model = Net()"), [])

    def test_deep_nesting_meets_its_limit(self):
        self.assertIn("limit of 64", self.problems("[" * 5000)[0]["message"])

    def test_an_alias_bomb_and_a_tag_stay_unknown(self):
        bomb = "a0: &a0 [x]\n" + "".join(
            f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(40)
        )
        for text in [bomb + FAULTY, "net:\n  norm: !!python/name:weight weight\n"]:
            self.assertEqual(self.problems(text), [])
            self.assertEqual(self.alarms({"a.yaml": text, "main.py": program(FROM_FILE)}), [])

    def test_a_cycle_of_includes_ends(self):
        files = {
            "main.py": HYDRA,
            "conf/train.yaml": "defaults: [train]\nnet: {_target_: net.Net, norm: weight}\n",
        }
        self.assertEqual([alarm["level"] for alarm in self.alarms(files)], ["error"])


class SavedByLightning(ProjectTest):
    MAIN = """
        import lightning as L
        from pathlib import Path

        class Task(L.LightningModule):
            def __init__(self, folder):
                super().__init__()
                self.save_hyperparameters()

        trainer = L.Trainer()
        trainer.fit(Task(Path("runs")))
        trainer.test(ckpt_path="best")
    """

    def test_the_version_of_lightning_decides(self):
        for pin, rules in [("lightning>=2.0", ["weights-only-load"]), ("lightning==2.5.1", [])]:
            project = self.project({"main.py": self.MAIN, "requirements.txt": pin})
            self.assertEqual([finding["rule"] for finding in project.findings()], rules)


class WithoutAnEnvironment(ProjectTest):
    START = (
        "import torch\nfrom peft import LoraConfig, get_peft_model\n"
        "from transformers import AutoModelForCausalLM, AutoModelForImageClassification\n"
        "text = AutoModelForCausalLM.from_pretrained('a/b')\n"
        "image = AutoModelForImageClassification.from_pretrained('a/b')\n"
    )
    SAVE = "\ntorch.save([text, image], 'a.pt')"

    def rules(self, code, files=None):
        project = self.project({"main.py": self.START + code, **(files or {})})
        return [finding["rule"] for finding in project.findings()]

    def test_the_hook_on_the_embeddings_counts_only_where_the_model_is_saved(self):
        hook, enable = ["unpicklable-hook"], "text.gradient_checkpointing_enable()"
        for code, rules in [
            (enable + self.SAVE, hook),
            ("get_peft_model(text, LoraConfig()).enable_input_require_grads()" + self.SAVE, hook),
            (enable + "\ntorch.save(text.state_dict(), 'a.pt')", []),
            (enable + "\ntext.disable_input_require_grads()" + self.SAVE, []),
            ("image.gradient_checkpointing_enable()" + self.SAVE, []),
        ]:
            with self.subTest(code):
                self.assertEqual(self.rules(code), rules)
        self.assertEqual(self.rules(enable + self.SAVE, {"requirements.txt": "transformers<5"}), [])

    def test_a_configuration_is_refused_by_the_loader(self):
        for entry, count in [("text.config", 1), ("LoraConfig()", 1), ("text.config.to_dict()", 0)]:
            code = f"torch.save({{'config': {entry}}}, 'a.pt')\ntorch.load('a.pt')"
            self.assertEqual(self.rules(code), ["weights-only-load"] * count)
