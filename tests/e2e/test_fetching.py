"""analyzer/tools/fetch_dependencies.py, with made-up libraries and sources."""

import contextlib
import io
import sys
import tarfile

from support import ROOT, ProjectTest

sys.path.append(str(ROOT / "analyzer/tools"))

from fetch_dependencies import Dependency, UnavailableError, checksum, provide, run_client

FILES = {"LICENSE": b"Free to use.\n", "src/lib.c": b"int one = 1;\n"}


def archive(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"lib-1.0/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


def unreachable():
    raise UnavailableError("no route")


class Fetching(ProjectTest):
    def setUp(self):
        self.folder = self.project()

    def provide(self, **sources):
        """Returns what was printed."""
        dependency = Dependency("lib", r"src/\w+\.c", checksum(FILES), tuple(sources.items()))
        with contextlib.redirect_stdout(io.StringIO()) as said:
            provide(self.folder.root, dependency)
        return said.getvalue()

    def written(self):
        paths = [path for path in self.folder.root.rglob("*") if path.is_file()]
        return {
            str(path.relative_to(self.folder.root / "lib")): path.read_bytes() for path in paths
        }

    def test_only_the_wanted_files_are_written(self):
        self.provide(first=lambda: archive({**FILES, "setup.py": b"", "../outside.c": b""}))
        self.assertEqual(self.written(), FILES)

    def test_a_later_source_makes_up_for_the_earlier_ones(self):
        said = self.provide(
            first=unreachable, second=lambda: b"<html>", third=lambda: archive(FILES)
        )
        self.assertIn("lib, from third", said)
        self.assertEqual(self.written(), FILES)

    def test_other_code_or_a_cut_archive_is_refused_with_advice(self):
        with self.assertRaises(UnavailableError) as refusal:
            self.provide(
                changed=lambda: archive({**FILES, "src/lib.c": b"int one = 2;\n"}),
                added=lambda: archive({**FILES, "src/more.c": b""}),
                cut=lambda: archive(FILES)[:60],
                absent=lambda: run_client("no-such-client"),
            )
        self.assertRegex(
            str(refusal.exception),
            r"(?s)changed: .*not the pinned.*added: .*not the pinned.*cut: not a whole.*"
            r"absent: no-such-client is not installed.*lib\.tar\.gz.*make SYSTEM=lib",
        )
        self.assertEqual(self.written(), {})

    def test_what_is_there_needs_no_source(self):
        self.provide(first=lambda: archive(FILES))
        self.assertEqual(self.provide(first=unreachable), "")

    def test_a_changed_folder_is_restored(self):
        self.folder.write({"lib/src/lib.c": "broken", "lib/src/old.c": ""})
        self.provide(first=lambda: archive(FILES))
        self.assertEqual(self.written(), FILES)

    def test_an_archive_brought_by_hand_is_used(self):
        self.folder.write({"lib.tar.gz": archive(FILES)})
        self.assertIn("lib.tar.gz", self.provide(first=unreachable))
        self.assertEqual(self.folder.read("lib/src/lib.c"), "int one = 1;\n")
