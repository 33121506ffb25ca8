"""Like blocks that a loop builds are evaluated only twice, which must not show in a verdict."""

from support import ProjectTest

NETWORK = """
import torch
from torch import nn

class Block(nn.Module):
    def __init__(self, width, act="relu"):
        super().__init__()
        self.fc = nn.Linear(width, width)
        self.act = nn.ReLU() if act == "relu" else lambda x: x

class Net(nn.Module):
    def __init__(self, layout):
        super().__init__()
        self.blocks = nn.ModuleList([Block(width, act) for width, act in layout])
"""
LIKE_BLOCKS = [(width, "relu") for width in range(8, 20)]


class Repeats(ProjectTest):
    def alarms(self, statement):
        main = f"import torch, safetensors.torch\nfrom net import Net\n{statement}\n"
        findings = self.project({"net.py": NETWORK, "main.py": main}).report()["findings"]
        return [each["rule"] for each in findings if each["level"] != "note"]

    def test_a_late_block_that_differs_is_built(self):
        self.assertEqual(self.alarms(f"torch.save(Net({LIKE_BLOCKS}), 'a')"), [])
        layout = [*LIKE_BLOCKS, (8, "none")]
        self.assertEqual(self.alarms(f"torch.save(Net({layout}), 'a')"), ["local-function"])

    def test_like_blocks_are_not_tied(self):
        save = "safetensors.torch.save_file(net.state_dict(), 'a')"
        self.assertEqual(self.alarms(f"net = Net({LIKE_BLOCKS})\n{save}"), [])
        tie = "net.blocks[1].fc = net.blocks[0].fc"
        self.assertEqual(len(self.alarms(f"net = Net({LIKE_BLOCKS})\n{tie}\n{save}")), 1)

    def test_a_late_block_can_still_be_changed(self):
        change = "torch.nn.utils.weight_norm(net.blocks[9].fc)"
        code = f"import copy\nnet = Net({LIKE_BLOCKS})\n{change}\ncopy.deepcopy(net)"
        self.assertEqual(self.alarms(code), ["weight-norm"])


class Chores(ProjectTest):
    def test_a_fault_after_much_idle_work_is_found(self):
        doubling = "".join(f"def f{n}(x):\n    f{n + 1}(x)\n    f{n + 1}(x)\n" for n in range(30))
        main = "def main(x):\n    f0(x)\n    torch.save(Net([(8, 'none')]), 'a')\n"
        report = self.project({"a.py": NETWORK + doubling + main}).report()
        self.assertEqual([each["level"] for each in report["findings"]], ["error"])
        self.assertEqual(report["problems"], [])


class CodeWithoutModels(ProjectTest):
    def test_only_what_leads_to_a_use_is_examined(self):
        doubling = "".join(f"def f{n}():\n    f{n + 1}()\n    f{n + 1}()\n" for n in range(30))
        use = "def dump(value):\n    pickle.dumps(value)\ndef main():\n    dump(lambda: 1)\n"
        report = self.project({"a.py": f"import pickle\n{doubling}{use}"}).report()
        self.assertEqual([each["rule"] for each in report["findings"]], ["local-function"])
        self.assertEqual(report["problems"], [])
