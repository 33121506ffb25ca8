"""Only analyzer/base/ may know which system it is built for."""

import re
import unittest

from support import ROOT

STANDARD = "assert ctype errno float inttypes limits math setjmp stdalign stdarg stdatomic stdbool"
STANDARD += " stddef stdint stdio stdlib stdnoreturn string"
OWN_LIBRARIES = (
    "yaml.h",
    "pickleproof.h",
    "tree_sitter/api.h",
    "cJSON.h",
    "utf8proc.h",
    "unzip.h",
    "zlib.h",
)
PORTABLE_HEADERS = {*(f"{name}.h" for name in STANDARD.split()), *OWN_LIBRARIES, "yaml.h"}
# Standard headers declare these too, but Windows lacks them or takes no UTF-8 in them.
CALLS = r"\b(fopen|getenv|memmem|memrchr|strn?casecmp|strndup|realpath|pthread_\w+)\("


def faults(text):
    for number, line in enumerate(text.splitlines(), 1):
        code = re.sub(r'//.*|(?<!include )"(\\.|[^"\\])*"', "", line)
        header = re.match(r"\s*#\s*include\s*<(.*)>", code)
        if (
            (header and header[1] not in PORTABLE_HEADERS)
            or re.match(r'\s*#\s*((el)?if|include\s*"base/(posix/|windows/|system\.h))', code)
            or re.search(CALLS, code)
        ):
            yield f"{number}: {line}"


class OutsideBase(unittest.TestCase):
    def test_no_file_has_a_systems_header_or_call_or_a_conditional(self):
        base = ROOT / "analyzer/base"
        files = [path for path in ROOT.glob("analyzer/**/*.[ch]") if base not in path.parents]
        self.assertGreater(len(files), 100)
        found = [f"{path}:{fault}" for path in files for fault in faults(path.read_text("utf-8"))]
        self.assertEqual(found, [], "analyzer/base/ has a portable form of each")

    def test_each_kind_is_caught(self):
        lines = ["#include <unistd.h>", "# ifdef _WIN32", '#include "base/system.h"', "getenv(a);"]
        self.assertEqual(len(list(faults("\n".join(lines)))), len(lines))
        self.assertEqual(list(faults('#include <stdio.h>\nf("fopen(a)"); // fopen(b)')), [])
