"""Wrappers and prefixes in programs that the recorded cases cannot run."""

import textwrap

from support import ProjectTest

HEADER = "import torch\nfrom torch import nn\n"


class WrapperTest(ProjectTest):
    def found(self, code):
        return self.project({"main.py": HEADER + textwrap.dedent(code)}).findings(
            "--min-level", "warning"
        )

    def verdicts(self, code):
        return [(f["rule"], f["level"]) for f in self.found(code)]


class OtherLibraries(WrapperTest):
    def test_their_wrappers_pass_on_only_their_own_names(self):
        for module, wrapper, own in (
            ("apex.parallel", "DistributedDataParallel", "disable_allreduce"),
            ("mmcv.parallel", "MMDataParallel", "train_step"),
            ("mmengine.model", "MMDistributedDataParallel", "no_sync"),
        ):
            with self.subTest(module):
                (finding,) = self.found(f"""
                    from {module} import {wrapper}
                    model = {wrapper}(nn.Linear(1, 1))
                    model.{own}, model.in_features
                    """)
                self.assertIn("`in_features`", finding["message"])

    def test_mixed_precision_keeps_the_wrapper(self):
        code = """
            from apex import amp
            def train(optimizer):
                model, optimizer = amp.initialize(nn.DataParallel(nn.Linear(1, 1)), optimizer)
                return model.in_features
            """
        self.assertEqual(self.verdicts(code), [("wrapper-attribute", "error")])


class Accelerate(WrapperTest):
    PREPARED = """
        from accelerate import Accelerator
        accelerator = Accelerator()
        model = nn.Linear(1, 1)
        model, optimizer = accelerator.prepare(model, torch.optim.SGD(model.parameters()))
        """

    def test_a_read_fails_in_several_processes(self):
        (finding,) = self.found(self.PREPARED + "model.in_features")
        self.assertEqual(finding["level"], "warning")
        self.assertIn("when it runs in several processes", finding["message"])

    def test_a_model_that_no_optimizer_gets_is_left_alone(self):
        code = "accelerator.prepare(nn.Linear(1, 1)).in_features"
        self.assertEqual(self.found(self.PREPARED + code), [])

    def test_the_saved_keys_have_a_prefix(self):
        code = """torch.save(model.state_dict(), "last.pt")
        nn.Linear(1, 1).load_state_dict(torch.load("last.pt"))
        """
        self.assertEqual(self.verdicts(self.PREPARED + code), [("key-prefix", "warning")])

    def test_the_process_that_unwraps_is_the_one_that_reads(self):
        code = """is_first = accelerator.is_main_process
        if is_first:
            model = accelerator.unwrap_model(model)
        if is_first:
            model.in_features
        """
        self.assertEqual(self.found(self.PREPARED + code), [])

    def test_a_test_of_the_processes_may_be_a_guard(self):
        code = "if accelerator.num_processes < 2 and accelerator.ready: model.in_features"
        self.assertEqual(self.found(self.PREPARED + code), [])


class SettingsByExec(WrapperTest):
    SCRIPT = """
        start = "scratch"
        {}
        model = nn.Linear(1, 1)
        if start == "resume":
            model.load_state_dict(torch.load("last.pt"))
        model = torch.compile(model)
        torch.save(model.state_dict(), "last.pt")
        """

    def test_a_constant_is_only_a_default_once_a_file_has_run(self):
        self.assertEqual(self.found(self.SCRIPT.format("")), [])
        found = self.found(self.SCRIPT.format('exec(open("settings.py").read())'))
        self.assertEqual([f["rule"] for f in found], ["key-prefix"])


class SettingsInFiles(ProjectTest):
    SCRIPT = """
        import yaml
        settings = yaml.safe_load(open("train.yaml"))
        model = nn.Linear(1, 1)
        if settings["{}"] > 1:
            model = nn.DataParallel(model)
        model.in_features
        """

    def test_the_number_of_devices_is_only_a_default(self):
        for key, levels in (("n_gpu", ["warning"]), ("stages", [])):
            main = HEADER + textwrap.dedent(self.SCRIPT.format(key))
            found = self.project({"main.py": main, "train.yaml": f"{key}: 1\n"}).findings()
            self.assertEqual([f["level"] for f in found], levels)
