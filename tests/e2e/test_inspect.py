"""`pickleproof inspect`. tests/integration/test_inspect.py compares its verdicts with PyTorch's."""

import argparse
import collections
import gzip
import io
import os
import pickle
import subprocess
import tarfile

from checkpoints import (
    Call,
    archive,
    instance,
    named,
    save_with_holes,
    saved,
    saved_legacy,
    saved_pickle,
    saved_safely,
    tensor,
    weights,
)
from support import ProjectTest

NET = "import torch\nclass Net(torch.nn.Module):\n    pass\n"


def model(name):
    layer = instance("torch.nn.modules.linear.Linear", _parameters={"weight": tensor(2, 2)})
    return instance(name, _parameters={}, _modules={"layer": layer})


def listed(file):
    return {(it["kind"], it["name"]): it["paths"] for it in file["obstacles"]}


class InspectTest(ProjectTest):
    def inspect(self, content, *flags, name="last.pt", files=None):
        """The file's JSON, with the text for people under "text"."""
        project = self.project({name: content, **(files or {})})
        result = project.run("inspect", name, "--output-format", "json", *flags)
        [file] = result.json()["files"]
        self.assertEqual(result.status, 0 if file["loads"] else 1)
        return {**file, "text": project.run("inspect", name, *flags).stdout}

    def assert_fails_with(self, content, words, **options):
        file = self.inspect(content, **options)
        self.assertFalse(file["loads"], words)
        self.assertIn(words, file["obstacles"][0]["message"])


class Layout(InspectTest):
    def test_the_report_for_people(self):
        options = argparse.Namespace(rate=0.1, best=Call(named("numpy._core.multiarray.scalar")))
        content = {
            "epoch": 7,
            "pytorch-lightning_version": "2.6.0",
            "state_dict": weights("module.", "cuda:0"),
            "hyper_parameters": {"net": model("nets.Net"), "options": options},
        }
        self.assert_snapshot(
            "inspect.text", self.inspect(saved(content), files={"nets.py": NET})["text"]
        )

    def test_all_formats_count_alike(self):
        for content in (saved(weights()), saved_legacy(weights())):
            file = self.inspect(content)
            self.assertEqual(
                (file["loads"], file["tensors"], file["tensor_bytes"]), (True, 3, 3584)
            )
            self.assertEqual([entry["key"] for entry in file["entries"]], ["stem.*", "head.*"])
        file = self.inspect(saved_safely(a=3, b=5), name="model.safetensors")
        self.assertEqual((file["loads"], file["tensors"], file["tensor_bytes"]), (True, 2, 16))

    def test_a_pickle_from_python_2(self):
        file = self.inspect(b"(dp0\nS'epoch'\np1\nI3\ns.")
        self.assertEqual([(it["key"], it["summary"]) for it in file["entries"]], [("epoch", "3")])

    def test_a_state_dict_from_python_2(self):
        pairs = [list(pair) for pair in weights("module.").items()]
        file = self.inspect(saved_legacy(Call(collections.OrderedDict, pairs)))
        self.assertEqual((file["loads"], file["prefix"]), (True, "module."))

    def test_prefixes(self):
        for prefix in ("module.", "_orig_mod.module.", "model._orig_mod.", "model."):
            self.assertEqual(self.inspect(saved(weights(prefix)))["prefix"], prefix)
        self.assertIsNone(
            self.inspect(saved({"fc.weight": tensor(1), "fc.bias": tensor(1)}))["prefix"]
        )

    def test_ten_gigabytes_are_not_read(self):
        project = self.project()
        save_with_holes(
            project.root / "huge.pt", {"a": tensor(5 * 10**9 // 4), "b": tensor(5 * 10**9 // 4)}
        )
        [file] = project.run("inspect", "huge.pt", "--output-format=json").json()["files"]
        self.assertEqual((file["loads"], file["tensor_bytes"]), (True, 10**10))

    def test_the_earliest_format(self):
        out = io.BytesIO()
        with tarfile.open(fileobj=out, mode="w", format=tarfile.PAX_FORMAT) as tar:
            members = {"pickle": b"\x80\x02}U\x01wU\x017Qs.", "storages": bytes(600)}
            for name, content in members.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
        file = self.inspect(out.getvalue())
        self.assertEqual((file["format"], file["tensors"], file["loads"]), ("tar", 1, False))
        self.assertTrue(self.inspect(out.getvalue(), "--torch-version=2.5")["loads"])


class Refusals(InspectTest):
    def test_every_entry_is_named_by_its_path(self):
        shared = argparse.Namespace(span=range(2))
        file = self.inspect(saved({"a": [0, shared], "b.c": {3: shared}}))
        expected = {
            ("refused", "argparse.Namespace"): ["a[1]", "['b.c'][3]"],
            ("refused", "builtins.range"): ["a[1].span"],
        }
        self.assertEqual(listed(file), expected)

    def test_the_version_comes_from_the_project(self):
        content = saved({"options": argparse.Namespace()})
        for pin, loads in {"==2.5.1": True, "==2.6.0": False, ">=2.1": False}.items():
            file = self.inspect(content, files={"requirements.txt": f"torch{pin}\n"})
            self.assertEqual((file["loads"], len(file["obstacles"])), (loads, 1), pin)

    def test_classes_that_are_gone(self):
        files = {"zoo/__init__.py": "", "zoo/nets.py": NET, "zoo/all.py": "from .nets import *\n"}
        kinds = {
            "zoo.nets.Net": None,
            "zoo.all.Net": None,
            "timm.models.Net": None,
            "zoo.nets.Old": "missing",
            "zoo.old.Old": "missing",
            "old.Net": "missing",
            "__main__.Net": "main",
            "elsewhere.Other": "foreign",
        }
        for name, kind in kinds.items():
            file = self.inspect(saved({"net": model(name)}), "--torch-version=2.3", files=files)
            others = {key: paths for key, paths in listed(file).items() if key[0] != "refused"}
            self.assertEqual(others, {(kind, name): ["net"]} if kind else {}, name)
            self.assertEqual(file["loads"], kind in (None, "foreign"), name)

    def test_a_moved_class_is_allowed_under_its_old_name(self):
        lines = self.inspect(saved(model("__main__.Net")), files={"nets.py": NET})["allow_list"]
        self.assertIn("from nets import Net\n", lines)
        self.assertIn('(Net, "__main__.Net"),\n', lines)

    def test_check_allows_the_classes_that_inspect_does(self):
        code = 'import collections, torch\ntorch.save({{"kind": {}}}, "a.pt")\ntorch.load("a.pt")\n'
        for kind, is_allowed in {collections.OrderedDict: True, collections.deque: False}.items():
            project = self.project({"a.py": code.format(f"collections.{kind.__name__}")})
            self.assertEqual(not project.findings(), is_allowed)
            self.assertEqual(self.inspect(saved({"kind": kind}))["loads"], is_allowed)


class Harm(InspectTest):
    def assert_no_way_in(self, content):
        for version in ("2.3", "2.14"):
            file = self.inspect(content, "--torch-version", version)
            self.assertNotRegex(file["text"], r"safe_globals|weights_only=False|pickle\.load")
        self.assertFalse(file["loads"])
        self.assertIn("no malware scanner", file["text"])
        return file

    def test_what_runs_code_is_never_advised(self):
        for maker in (os.system, eval, subprocess.Popen, named("runpy.run_path")):
            value = {"options": argparse.Namespace(), "net": model("a.Net")}
            value["net"].hidden = Call(maker, "true")
            for content in (saved(value), saved(value, 4), saved_legacy(value)):
                first = self.assert_no_way_in(content)["obstacles"][0]
                self.assertEqual((first["kind"], first["paths"]), ("code", ["net"]))

    def test_nor_is_what_might(self):
        for maker in (getattr, named("tools.run"), named("tools.Shell"), named("zipfile.Odd")):
            self.assert_no_way_in(saved([argparse.Namespace(), Call(maker, "make clean")]))
        self.assert_no_way_in(saved_pickle(b"\x80\x02ctorch.nn.functional\nwarnings.sys.exit\n."))

    def test_code_is_found_wherever_it_would_run(self):
        call = b"cos\nsystem\nX\x04\0\0\0true\x85R"
        legacy = saved_legacy({})
        contents = (
            b"cos\nsystem\n(S'true'\ntR.",
            b"\x80\x02" + call + b"\xff",
            saved_pickle(b"\x80\x02" + call + b"0}."),
            saved_pickle(b"\x80\x02" + b"]" * 5000 + call + b"a" * 5000 + b"."),
            legacy.replace(b"M\xe9\x03", call),
        )
        for content in contents:
            self.assertEqual(self.assert_no_way_in(content)["obstacles"][0]["name"], "os.system")

    def test_text_from_the_file_stays_text(self):
        key = "\x1b[2J\n::error::\u202e\udcff\0"
        file = self.inspect(saved({key: range(1), "a": key}))
        self.assertNotRegex(file["text"], r"[\x00\x1b\u202e\udc80-\udcff]|\n\s*::")
        odd = self.inspect(saved_pickle(b'\x80\x02cown\nA"]);exit()#\n)\x81.'))
        self.assertIsNone(odd["allow_list"])

    def test_sharing_does_not_multiply_the_work(self):
        value = range(1)
        for _ in range(100):
            value = [value, value]
        self.assertEqual(len(self.inspect(saved(value))["obstacles"][0]["paths"]), 2)

    def test_a_limit_is_an_error_and_no_verdict(self):
        result = self.project({"a.pt": b"\x80\x02N" + b"2" * 5_000_000}).run("inspect", "a.pt")
        self.assertEqual((result.status, result.stdout), (2, ""))
        self.assertIn("past the limit", result.stderr)


class OtherFiles(InspectTest):
    def test_each_is_named_for_what_it_is(self):
        whole = saved(weights())
        contents = {
            b"": "empty",
            whole[:-900]: "cut short",
            saved_legacy(weights())[:-1]: "cut short",
            saved_safely(a=9)[:-1]: "cut short",
            bytes(4096): "zeros",
            b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n": "Git LFS",
            b"\xef\xbb\xbf\r\n<!DOCTYPE html><title>Sign in</title>": "HTML page",
            b'<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>': "XML",
            b"Entry not found": "`Entry not found`",
            b'{"error": "gated"}': "JSON",
            gzip.compress(whole): "gzip",
            archive({"README": "", "run/best.pt": whole}): "`run/best.pt`",
            pickle.dumps({"a": 1}): "plain pickle",
            pickle.dumps({"a": 1}, 0): "plain pickle",
            saved_safely(a=1): "by its name",
        }
        for content, words in contents.items():
            self.assert_fails_with(content, words)
        self.assert_fails_with(whole, "ends in `.safetensors`", name="a.safetensors")

    def test_a_file_that_cannot_be_read_does_not_stop_the_others(self):
        project = self.project({"good.pt": saved({}), "folder/a": ""})
        result = project.run("inspect", "gone.pt", "folder", "good.pt")
        self.assertEqual(result.status, 2)
        self.assertRegex(result.stderr, "gone.pt: no such file.*\n.*folder: is a directory")
        self.assertIn("It loads", result.stdout)

    def test_check_points_to_inspect(self):
        files = {"a.ckpt": saved({}), "b.pth": saved_legacy({}), "c.safetensors": saved_safely(a=1)}
        problems = self.project(files).report(*files)["problems"]
        self.assertEqual(
            [it["path"] for it in problems if "pickleproof inspect" in it["message"]], list(files)
        )
