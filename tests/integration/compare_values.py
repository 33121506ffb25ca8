"""Compares what pickleproof says of each value in a list with what PyTorch really does with it.

The lists are values/*.txt. A line is an expression, which may follow statements and `; `. In it
`{a b}` stands for each of the words in turn. A line `import ...` serves the lines below it.
A comment at its end may say `only VERSION`, that the tool gives just `a note`, or that the
exception has `other words` than the usual ones.

As a script, for the list whose libraries CI does not install:

    PYTHONPATH=tests/e2e python3 tests/integration/compare_values.py PYTHON VERSION LIST
"""

import json
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import support
from tools import TORCH_VERSIONS, execute

HERE = Path(__file__).resolve().parent
WORDS = re.compile(r"\{([\w. ]+ [\w. ]+)\}")
WHOLE_OBJECT = ("deepcopy", "pickle", "send")
HOLDER = """import torch
{imports}


class Holder(torch.nn.Module):
    def __init__(self):
        super().__init__()
        {before}self.value = {value}
"""
CHECKPOINT = """import torch
{imports}


def main():
    {before}torch.save({{"value": {value}}}, "{name}.pt")
    torch.load("{name}.pt", weights_only=True)
"""


def expanded(line):
    group = WORDS.search(line)
    if not group:
        return [line]
    start, end = line[: group.start()], line[group.end() :]
    return [each for word in group[1].split() for each in expanded(start + word + end)]


@dataclass(frozen=True)
class Sample:
    imports: str
    code: str
    remark: str


def read_samples(path, version):
    """The samples for this version of PyTorch, under names that can be those of modules."""
    samples, imports = [], ""
    for line in Path(path).read_text().splitlines():
        code, _, remark = line.partition("# ")
        if line.startswith("import "):
            imports = line
        elif code and (not remark.startswith("only ") or remark == f"only {version}"):
            samples += [Sample(imports, each, remark) for each in expanded(code.strip())]
    return {f"value_{number}": sample for number, sample in enumerate(samples)}


def write_samples(folder, template, samples):
    folder.mkdir()
    for name, sample in samples.items():
        before, separator, value = sample.code.rpartition("; ")
        text = template.format(
            imports=sample.imports, before=before + separator, value=value, name=name
        )
        (folder / f"{name}.py").write_text(text)


def reported(folder, version, samples):
    """By sample and operation, the exception that the tool foretells."""
    flags = ("--output-format", "json", "--torch-version", version)
    said = {name: {} for name in samples}
    for finding in support.run("check", *flags, cwd=folder).json()["findings"]:
        name = Path(finding["path"]).stem
        if (finding["level"] == "note") == (samples[name].remark == "a note"):
            said[name].update(dict.fromkeys(finding["breaks"], finding["raises"]))
    return said


def is_foretold(raises, errors):
    """Whether a real error has these words, in which `...` stands for any."""
    pattern = ".*".join(map(re.escape, raises.split("...")))
    return any(re.match(pattern, error) for error in errors)


def difference(seen, said, operations, compare_words):
    if "unusable" in seen:
        return f"cannot be built: {seen['unusable']}"
    failed = {operation: seen[operation][:300] for operation in operations if seen[operation]}
    foretold = {operation: said[operation] for operation in operations if operation in said}
    if failed.keys() != foretold.keys():
        return f"{sorted(foretold)} reported, but {failed} seen"
    if compare_words and not all(is_foretold(text, failed.values()) for text in foretold.values()):
        return f"{set(foretold.values())} foretold, but {set(failed.values())} seen"
    return None


def differences(python, version, path, preloaded=()):
    """By sample, how the tool is wrong. The tool quotes the exceptions of the newest version."""
    samples = read_samples(path, version)
    is_about_loading = "checkpoint" in Path(path).name
    with tempfile.TemporaryDirectory() as scratch:
        models, scripts = Path(scratch, "models"), Path(scratch, "scripts")
        write_samples(models, HOLDER, samples)
        write_samples(scripts, CHECKPOINT, samples)
        seen = json.loads(execute(python, "-B", HERE / "try_values.py", models, *preloaded).stdout)
        said = reported(scripts if is_about_loading else models, version, samples)
    operations = ("load",) if is_about_loading else WHOLE_OBJECT
    found = {}
    for name, sample in samples.items():
        compare_words = version == TORCH_VERSIONS[0] and sample.remark != "other words"
        found[sample.code] = difference(seen[name], said[name], operations, compare_words)
    return {code: text for code, text in found.items() if text}


if __name__ == "__main__":
    wrong = differences(*sys.argv[1:4])
    for sample, how in wrong.items():
        print(f"{sample}: {how}")
    sys.exit(bool(wrong))
