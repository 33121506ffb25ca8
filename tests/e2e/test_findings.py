"""What a finding says beyond its verdict: its name, its level, its trace and how many there are."""

from support import ProjectTest, places

HEADER = "import copy\nimport torch\nfrom torch import nn\nfrom torch.nn.utils import weight_norm\n"

DETECTOR = {
    "zoo/__init__.py": "",
    "zoo/small_config.py": "size = 3\n",
    "zoo/detector.py": """
        import torch
        from torch import nn

        class Detector(nn.Module):
            def __init__(self, config=None, is_test=False):
                super().__init__()
                self.config = config
                self.device = torch.device("cpu")
                if is_test:
                    self.config = config
        """,
    "zoo/small.py": """
        from . import small_config as config
        from .detector import Detector

        def small(is_test=False):
            return Detector(config=config, is_test=is_test)
        """,
    "evaluate.py": "from zoo.small import small\nnet = small(is_test=True)\n",
}


class Findings(ProjectTest):
    def found_in(self, source):
        project = self.project({"net.py": source})
        project.write({"net.py": HEADER + project.read("net.py")})
        return project.findings()

    def test_a_trace_runs_from_the_import_to_the_first_store(self):
        project = self.project(DETECTOR)
        for named in (".", "zoo/small.py", "zoo/detector.py"):
            with self.subTest(named):
                (finding,) = project.findings("--min-level", "warning", named)
                self.assertEqual((finding["class"], finding["attribute"]), ("Detector", "config"))
                self.assertEqual(
                    [(step["path"], step["line"]) for step in finding["trace"]],
                    [("zoo/small.py", 1), ("zoo/small.py", 5), ("zoo/detector.py", 7)],
                )

    def test_a_stored_device_is_not_blamed_for_a_copy(self):
        findings = self.project(DETECTOR).findings()
        (device,) = [finding for finding in findings if finding["attribute"] == "device"]
        self.assertEqual((device["level"], device["breaks"]), ("note", ["move"]))

    def test_the_attribute_is_its_whole_path(self):
        (finding,) = self.found_in("""
            class Decoder(nn.Module):
                def __init__(self):
                    super().__init__()
                    self.rnn = weight_norm(nn.GRU(4, 4), name="weight_hh_l0")

            class Net(nn.Module):
                def __init__(self):
                    super().__init__()
                    self.decoder = Decoder()
            """)
        self.assertEqual(finding["class"], "Net")
        self.assertEqual(finding["attribute"], "decoder.rnn.weight_hh_l0")

    def test_heirs_add_no_finding_and_change_no_fingerprint(self):
        base = """
            class Base(nn.Module):
                def __init__(self):
                    super().__init__()
                    self.act = lambda x: x
            """
        heirs = """
            class Small(Base): ...
            class Large(Base): ...
            class Wrapper(nn.Module):
                def __init__(self):
                    super().__init__()
                    self.inner = Base()
            """
        (alone,) = self.found_in(base)
        (inherited,) = self.found_in(base + heirs)
        self.assertEqual(alone["fingerprint"], inherited["fingerprint"])

    def test_the_level_rises_with_what_the_project_does(self):
        source = """
            class Net(nn.Module):
                def __init__(self, normalized=False):
                    super().__init__()
                    self.fc = nn.Linear(4, 4)
                    if normalized:
                        self.fc = weight_norm(self.fc)
            """
        (note,) = self.found_in(source)
        self.assertEqual(note["level"], "note")
        self.assertIn("when `normalized` is true", note["message"])
        for line, level in [
            ("net = Net(normalized=True)", "warning"),
            ("torch.save(Net(normalized=True), 'net.pt')", "note"),
            ("copy.deepcopy(Net(normalized=True))", "error"),
            ("copy.deepcopy(Net())", "note"),
        ]:
            with self.subTest(line):
                (finding,) = self.found_in(source + line)
                self.assertEqual(finding["level"], level)

    def test_a_definition_under_an_if_is_checked(self):
        findings = self.found_in("""
            if torch.cuda.is_available():
                class Net(nn.Module):
                    def __init__(self):
                        super().__init__()
                        self.act = lambda x: x
            """)
        self.assertEqual(places(findings), ["net.py:9 local-function"])

    def test_a_start_method_holds_for_its_own_program_only(self):
        loader = """
            import multiprocessing
            from torch.utils.data import DataLoader

            def main():
                return DataLoader([1], num_workers=2, collate_fn=lambda rows: rows)
            """
        project = self.project(
            {
                "forks.py": loader + "multiprocessing.set_start_method('fork')",
                "spawns.py": loader + "multiprocessing.set_start_method('spawn')",
                "unsaid.py": loader,
            }
        )
        spawns, unsaid = project.findings()
        self.assertEqual((spawns["path"], spawns["level"]), ("spawns.py", "error"))
        self.assertEqual((unsaid["path"], unsaid["level"]), ("unsaid.py", "warning"))
        self.assertIn("macOS, on Windows and from Python 3.14", unsaid["message"])
