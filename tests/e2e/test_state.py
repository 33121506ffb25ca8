"""State that is lost, and devices: the levels, the rules that findings are filed under, and
transformers, which the recorded cases cannot import."""

import textwrap

from support import ProjectTest

HEADER = "import torch\nfrom torch import nn\n"

PRETRAINED = """
    from transformers import PreTrainedModel

    class Net(PreTrainedModel):
        def __init__(self, config):
            super().__init__(config)
            self.embed = nn.Embedding(9, 4)
            self.head = nn.Linear(4, 9, bias=False)
            self.register_buffer("ramp", torch.arange(4.0), persistent=False)
            self.head.weight = self.embed.weight

        def forward(self, ids):
            return self.head(self.embed(ids) * self.ramp)
    """
LOADS = 'model = Net.from_pretrained("folder")\n'
SAVES = 'Net(None).save_pretrained("folder")\n'


def model(constructor, forward="return x", parameters=""):
    return f"""
    class Net(nn.Module):
        def __init__(self{parameters}):
            super().__init__()
            {constructor}

        def forward(self, x):
            {forward}
    """


class StateTest(ProjectTest):
    def found(self, code, more="", **files):
        main = HEADER + textwrap.dedent(code) + more
        return self.project({"main.py": main, **files}).findings()

    def verdicts(self, *arguments, **files):
        return [(f["rule"], f["level"]) for f in self.found(*arguments, **files)]


class OneFindingForOneCause(StateTest):
    def test_a_demoted_parameter_keeps_the_rule_about_deep_copies(self):
        (finding,) = self.found(model("self.gain = nn.Parameter(torch.ones(4)) * 2"))
        self.assertEqual(finding["rule"], "non-leaf-tensor")
        self.assertEqual(finding["breaks"], ["deepcopy", "send", "restore"])
        self.assertIn("neither trained nor saved", finding["message"])

    def test_a_transfer_demotes_unless_the_data_is_there_already(self):
        code = "self.gain = nn.Parameter(torch.ones(4{})).to(place)"
        for given, level in (("", "warning"), (", device=place", "note")):
            found = self.verdicts(model(code.format(given), parameters=", place"))
            self.assertEqual(found, [("non-leaf-tensor", level)])

    def test_the_rule_about_moves_still_silences_a_demoted_parameter(self):
        line = "self.gain = nn.Parameter(torch.ones(4)).to(place)"
        code = model(line + "{}", "return x * self.gain", ", place")
        self.assertEqual(self.found(code.format("  # pickleproof: ignore[plain-tensor]")), [])
        project = self.project({"main.py": HEADER + textwrap.dedent(code.format(""))})
        project.check("--write-baseline", "old.json")
        self.assertIn("non-leaf-tensor", project.read("old.json"))
        older = project.read("old.json").replace("non-leaf-tensor", "plain-tensor")
        project.write({"old.json": older})
        self.assertEqual(project.findings("--baseline", "old.json"), [])

    def test_a_random_tensor_keeps_the_fingerprint_of_a_plain_one(self):
        code = model("self.shift = torch.{}(4)", "return x + self.shift")
        (plain,), (drawn,) = self.found(code.format("ones")), self.found(code.format("randn"))
        self.assertEqual(drawn["fingerprint"], plain["fingerprint"])
        self.assertEqual(drawn["breaks"], ["move", "restore"])
        self.assertNotIn("persistent=False", drawn["help"])

    def test_a_layer_made_in_forward_is_called_a_layer(self):
        for layer in ("Linear(4, 4)", "LayerNorm(4)"):
            (finding,) = self.found(model("pass", f"return nn.{layer}(x)"))
            self.assertEqual(finding["rule"], "tensor-without-device")
            self.assertRegex(finding["message"], "a new `L.*` layer")
            self.assertIn("`__init__`", finding["help"])


class Devices(StateTest):
    def test_a_model_that_is_told_its_device_gets_a_note_under_any_name(self):
        for name in ("device", "place"):
            forward = f"return x + torch.ones(4, device=self.{name})"
            code = model(f"self.{name} = {name}", forward, f", {name}")
            self.assertEqual(self.verdicts(code), [("stored-device", "note")])

    def test_so_does_a_method_that_is_told_it(self):
        code = model("pass", "return x + torch.ones(4, device=place)")
        code = code.replace("(self, x)", "(self, x, place=None)")
        self.assertEqual(self.verdicts(code), [("stored-device", "note")])

    def test_a_device_that_is_named_after_the_input_follows_it(self):
        forward = 'return x + torch.ones(4, device="cuda" if x.is_cuda else "cpu")'
        self.assertEqual(self.found(model("pass", forward)), [])

    def test_a_model_that_a_method_builds_has_not_been_moved(self):
        code = model(
            "self.act = act; self.w = nn.Parameter(torch.ones(4)); self.w.data += torch.ones(4)",
            parameters=", act=nn.ReLU()",
        )
        method = "\n        def fresh(self):\n            return Net(self.act)\n"
        self.assertEqual(self.found(code + method), [])

    def test_a_tensor_without_dimensions_gets_no_note(self):
        self.assertEqual(self.found(model("self.scale = torch.tensor(2.0).log() * 3")), [])

    def test_only_layers_that_the_model_builds_are_an_alarm_unused(self):
        built = model("self.parts = [nn.Linear(4, 4), nn.Linear(4, 4)]")
        self.assertEqual(self.verdicts(built), [("unregistered-layer", "warning")])
        given = model("self.parts = [other]", parameters=", other")
        found = self.verdicts(given, "net = Net(nn.Linear(4, 4))\n")
        self.assertEqual(found, [("unregistered-layer", "note")])


class Transformers(StateTest):
    def test_from_pretrained_leaves_a_buffer_empty_from_version_5(self):
        self.assertEqual(self.verdicts(PRETRAINED, LOADS), [("left-on-meta", "error")])
        pins = {"requirements.txt": "transformers==4.46.0\n"}
        self.assertEqual(self.verdicts(PRETRAINED, LOADS, **pins), [])

    def test_init_weights_may_fill_it(self):
        fills = """
        def _init_weights(self, module):
            if isinstance(module, Net):
                module.ramp.copy_(torch.arange(4.0))
    """
        self.assertEqual(self.verdicts(PRETRAINED + fills, LOADS), [])

    def test_save_pretrained_needs_a_tie_declared(self):
        self.assertEqual(self.verdicts(PRETRAINED, SAVES), [("shared-tensor", "error")])
        declares = '    _tied_weights_keys = {"head.weight": "embed.weight"}\n'
        self.assertEqual(self.verdicts(PRETRAINED + declares, SAVES), [])
