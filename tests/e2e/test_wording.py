"""Messages use the names that the user wrote."""

from support import ProjectTest

FACTORY = "import copy, timm, torch\nnet = timm.create_model('resnet18')\n"
WEIGHT_NORM = FACTORY + "torch.nn.utils.weight_norm(net.fc)\n"
PROCESS = """
import multiprocessing, torch
def run(data):
    start = multiprocessing.Process
    square = lambda x: x * x
    arguments = [square, data]
    start(target=print, args=arguments).start()
"""


class Names(ProjectTest):
    def message(self, source):
        (finding,) = self.project({"a.py": source}).findings()
        return finding["message"]

    def test_a_model_from_a_factory_is_named_by_its_variable(self):
        for ending in ("", "copy.deepcopy(net)\n"):
            self.assertRegex(self.message(WEIGHT_NORM + ending), "^`net.fc.weight` holds ")

    def test_an_attribute_of_such_a_model_is_named_as_it_was_stored(self):
        self.assertRegex(self.message(FACTORY + "net.act = lambda x: x\n"), "^`net.act` holds ")

    def test_an_item_is_named_by_its_variable_and_a_call_by_what_it_calls(self):
        self.assertRegex(
            self.message(PROCESS), "^`square` holds .* `multiprocessing.Process` fails"
        )

    def test_a_model_of_a_local_class_is_called_the_model(self):
        source = (
            "import torch\ndef build():\n    class Net(torch.nn.Module): ...\n    return Net()\n"
        )
        self.assertRegex(self.message(source), "^The model is an object of the local class `Net`")

    def test_a_fault_that_the_newest_allowed_version_lacks_says_so(self):
        source = FACTORY + "net.rng = torch.Generator()\n"
        project = self.project({"a.py": source, "requirements.txt": "torch>=2.2\n"})
        (finding,) = project.findings()
        self.assertEqual(finding["level"], "warning")
        self.assertRegex(finding["message"], r"\(before PyTorch 2\.4\)$")
