"""What the recorded cases do not score: notes, traces, and the names in messages."""

import unittest

from support import ProjectTest


class Notes(ProjectTest):
    def test_a_number_unpacked_beside_a_tensor_is_no_tensor(self):
        source = """
            import torch

            def plain():
                return torch.ones(2), 1.0

            def doubled():
                return torch.ones(2) * 2, 2.0

            SCALINGS = {"doubled": doubled}

            class Scaled(torch.nn.Module):
                def __init__(self, config):
                    super().__init__()
                    scaling = plain if config.kind == "plain" else SCALINGS[config.kind]
                    self.table, self.factor = scaling()
        """
        findings = self.project({"net.py": source}).findings()
        self.assertEqual({finding["attribute"] for finding in findings}, {"table"})

    def verdicts(self, source, name="net.py"):
        findings = self.project({name: source}).findings()
        return [(finding["level"], finding["attribute"]) for finding in findings]

    def test_one_local_function_in_many_layers_is_one_warning(self):
        source = """
            import torch

            def slope():
                return lambda x: 2 * x

            class Net(torch.nn.Module):
                def __init__(self):
                    super().__init__()
                    self.first = slope()
                    self.second = slope()
                    self.other = lambda x: x
        """
        expected = [("warning", "first"), ("note", "second"), ("warning", "other")]
        self.assertEqual(self.verdicts(source), expected)

    def test_layers_that_forward_makes_and_calls_as_one_are_one_warning(self):
        source = """
            from torch import nn

            class Net(nn.Module):
                def forward(self, x):
                    if not hasattr(self, "head"):
                        self.head = nn.Sequential(nn.Linear(4, 4), nn.Linear(4, 2))
                    return self.head(x)
        """
        findings = self.project({"net.py": source}).findings()
        levels = [each["level"] for each in findings if each["rule"] == "tensor-without-device"]
        self.assertEqual(levels, ["warning", "note"])

    def test_a_helper_is_judged_by_what_its_caller_passes(self):
        source = """
            import torch

            class Ridge(torch.nn.Module):
                def solve(self, gram):
                    return gram + torch.eye(gram.size(0))

                def fit(self, x: torch.Tensor):
                    return self.solve(x.cpu())
        """
        self.assertEqual(self.verdicts(source), [("note", None)])
        self.assertEqual(self.verdicts(source.replace(".cpu()", "")), [("warning", None)])

    def test_a_new_layer_that_is_filled_with_the_models_weights_follows_them(self):
        source = """
            from torch import nn

            class Stepper(nn.Module):
                def __init__(self):
                    super().__init__()
                    self.rnn = nn.RNN(2, 2, bias=False)

                def forward(self, x):
                    cell = nn.RNNCell(2, 2, bias=False)
                    cell.weight_ih.data = self.rnn.weight_ih_l0.data
                    cell.weight_hh.data = self.rnn.weight_hh_l0.data
                    return cell(x)
        """
        self.assertEqual(self.verdicts(source), [])

    def test_a_model_that_forward_builds_and_places_is_where_its_data_is(self):
        source = """
            import torch

            device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

            class Embedder(torch.nn.Module):
                def forward(self, x):
                    inner = torch.nn.Linear(4, 4).to(device)
                    return inner(torch.ones(4, 4).to(device))
        """
        findings = self.project({"net.py": source}).findings()
        self.assertEqual([each for each in findings if "move" in each["breaks"]], [])

    def test_spawning_in_some_runs_leaves_the_others_forked(self):
        source = """
            import os, torch

            if CONDITION:
                torch.multiprocessing.set_start_method("spawn")
            torch.utils.data.DataLoader([1], num_workers=2, collate_fn=lambda rows: rows)
        """
        for condition, level in (("True", "error"), ("os.getenv('GPUS')", "warning")):
            self.assertEqual(self.verdicts(source.replace("CONDITION", condition)), [(level, None)])

    def test_two_patterns_of_names_in_distant_folders_are_no_pair(self):
        save = (
            "import argparse, torch\ndef save(n): torch.save(argparse.Namespace(), f'net_{n}.pt')"
        )
        load = "import torch\ndef load(n): return torch.load(f'net_e{n}.pt')"
        for folder, count in (("zoo", 0), ("train", 1)):
            project = self.project({"train/a.py": save, f"{folder}/b.py": load})
            self.assertEqual(len(project.findings()), count)

    def test_an_entry_of_an_unseen_layers_output_need_not_be_computed(self):
        source = """
            import torch, transformers

            class Net(torch.nn.Module):
                def __init__(self):
                    super().__init__()
                    self.backbone = transformers.AutoModel.from_pretrained("bert")

                def forward(self, batch):
                    batch = self.backbone(batch)
                    self.labels = batch["labels"]
                    self.logits = batch["logits"]
        """
        self.assertEqual([name for _, name in self.verdicts(source)], ["logits"])

    def test_listed_layers_may_reach_a_sequential_by_any_way(self):
        source = """
            import more_itertools
            from torch import nn

            class Net(nn.Module):
                def __init__(self):
                    super().__init__()
                    self.linears = [nn.Linear(2, 2) for _ in range(3)]
                    self.slopes = [nn.ReLU() for _ in range(3)]
                    self.net = nn.Sequential(*{})
        """
        for layers, verdicts in {
            "sum(zip(self.linears, self.slopes), ())": [],
            "more_itertools.interleave(self.linears, self.slopes)": [],
            "sum(zip(self.slopes, self.slopes), ())": [("warning", "linears")],
        }.items():
            with self.subTest(layers):
                self.assertEqual(self.verdicts(source.format(layers)), verdicts)

    def test_a_test_keeps_a_placeholder_out_of_the_computation(self):
        source = """
            import torch

            class Net(torch.nn.Module):
                def __init__(self):
                    super().__init__()
                    self.last = torch.{}

                def forward(self, x):
                    return self.last == x if self.last.shape == x.shape else x
        """
        for tensor, level in {"empty(1)": "note", "zeros(4)": "warning"}.items():
            with self.subTest(tensor):
                self.assertEqual(self.verdicts(source.format(tensor)), [(level, "last")])

    def test_a_default_device_is_one_that_the_model_is_told(self):
        source = """
            import torch

            class Net(torch.nn.Linear):
                def __init__(self, device=torch.device("cpu")):
                    super().__init__(2, 2)
                    self.where = device

                def forward(self, x):
                    return x + torch.ones(2, device=self.where)
        """
        self.assertEqual(self.verdicts(source), [("note", "where")])

    def test_a_tensor_that_an_option_sends_to_the_gpu(self):
        source = """
            import torch

            class Loss(torch.nn.Module):
                def __init__(self, on_card=False):
                    super().__init__()
                    self.on_card = on_card

                def forward(self, labels):
                    classes = torch.arange(4).long()
                    if self.on_card:
                        classes = classes.{}()
                    return labels.eq(classes)

            def make():
                return Loss(on_card=False)
        """
        for method, level in {"cuda": "note", "clone": "warning"}.items():
            with self.subTest(method):
                self.assertEqual(self.verdicts(source.format(method)), [(level, None)])

    def test_given_layers_matter_only_if_their_holder_is_moved(self):
        source = """
            from torch import nn

            class Loss(nn.Module):
                def __init__(self, parts):
                    super().__init__()
                    self.parts = parts

                def forward(self, x):
                    return self.parts["head"](x)

            loss = Loss({{"head": nn.Linear(2, 2)}}){}
        """
        for move, level in {"": "note", ".cuda()": "warning"}.items():
            with self.subTest(move):
                self.assertEqual(self.verdicts(source.format(move)), [(level, "parts")])

    def test_listed_layers_of_a_model_that_a_factory_picks(self):
        source = """
            from torch import nn

            class Encoder(nn.Module):
                def __init__(self, bridged=False):
                    super().__init__()
                    if bridged:
                        self.bridge = [nn.Linear(2, 2) for _ in range(2)]

            def make(options):
                return nn.Linear(2, 2) if options.kind == "flat" else Encoder(options.bridge)
        """
        self.assertEqual(self.verdicts(source), [("warning", "bridge")])

    def test_one_shared_key_does_not_pair_a_load_of_foreign_weights(self):
        source = """
            import argparse, torch

            def {}(model, path):
                model.load_state_dict(torch.load(path)["model"])

            def save(student, path):
                torch.save({{"options": argparse.Namespace(), "model": student.state_dict()}}, path)
        """
        for name, levels in {"load_teacher": [], "load": ["warning"]}.items():
            with self.subTest(name):
                self.assertEqual([level for level, _ in self.verdicts(source.format(name))], levels)

    def test_a_wrapper_lacks_the_methods_of_its_model(self):
        source = """
            from torch import nn

            class Cell(nn.Module):
                def reset(self): ...

            def main():
                net = nn.DataParallel(Cell())
                for part in [m for m in net.modules() if callable(getattr(m, "reset", None))]:
                    part.reset()
        """
        self.assertEqual(self.verdicts(source), [])

    def test_what_a_test_builds_is_a_note_until_it_is_saved(self):
        source = """
            import torch

            def stub():
                model = torch.nn.Linear(2, 2)
                model.act = lambda x: x
                return model
        """
        self.assertEqual(self.verdicts(source), [("warning", "act")])
        self.assertEqual(self.verdicts(source, "test_net.py"), [("note", "act")])
        source += "    torch.save(stub(), 'stub.pt')"
        self.assertEqual(self.verdicts(source, "test_net.py"), [("error", "act")])

    def test_a_fallback_for_unseen_settings_is_a_note(self):
        source = """
            import torch

            class Net(torch.nn.Module):
                def __init__(self, settings):
                    super().__init__()
                    self.first = settings.get("first", lambda x: x)
                    self.second = settings.pop("second", torch)
                    self.third = settings.get("third", torch.relu)
        """
        self.assertEqual(self.verdicts(source), [("note", "first"), ("note", "second")])

    def test_a_transform_that_only_users_give_to_workers_is_a_note(self):
        source = """
            from torchvision.transforms import Compose

            class Crop:
                def __init__(self, select=lambda x: x > 0):
                    self.select = select
                def __call__(self, image):
                    return image[self.select(image)]

            class Transformer:
                def __init__(self):
                    self.act = lambda x: x
                def __call__(self, x):
                    return self.act(x)
                def decode(self, x):
                    return x

            def preprocessing():
                return Compose([lambda image: image.convert("RGB")])
        """
        self.assertEqual(self.verdicts(source), [("note", "select"), ("note", "transforms[0]")])

    def test_the_local_class_of_a_test_is_only_a_note(self):
        source = """
            import torch

            def run():
                class Net(torch.nn.Module):
                    pass
                net = Net()
                torch.optim.SGD(net.parameters()).step()
        """
        self.assertEqual(self.verdicts(source, "train.py"), [("warning", None)])
        self.assertEqual(self.verdicts(source, "test_train.py"), [("note", None)])

    def test_only_a_whole_word_makes_a_receiver_an_optimizer(self):
        source = """
            def train(NAME, losses):
                for loss in losses:
                    loss.backward()
                    if loss < 1:
                        best = NAME.state_dict()
                NAME.load_state_dict(best)
        """
        self.assertEqual(self.verdicts(source.replace("NAME", "optimizer_g")), [])
        self.assertEqual(self.verdicts(source.replace("NAME", "optimized")), [("error", None)])


class Messages(ProjectTest):
    def test_the_trace_names_each_load_of_a_checkpoint(self):
        source = """
            import numpy, torch

            def save():
                torch.save({"best": numpy.mean([1])}, "last.pt")
            def resume():
                return torch.load("last.pt")
            def predict():
                return torch.load("last.pt")
            def other():
                return torch.load("other.pt")
        """
        [finding] = self.project({"run.py": source}).findings()
        lines = [step["line"] for step in finding["trace"] if "loaded here" in step["message"]]
        self.assertEqual([line - finding["line"] for line in lines], [2, 4])

    def test_a_base_class_is_named_in_place_of_its_constructor(self):
        source = """
            from torch.utils.data import DataLoader

            class Lists(DataLoader):
                def __init__(self, data):
                    super().__init__(data, num_workers=2, collate_fn=lambda batch: batch)
        """
        [finding] = self.project({"loader.py": source}).findings()
        self.assertIn("so `torch.utils.data.DataLoader` fails", finding["message"])

    def test_spawn_is_known_under_the_name_of_its_module(self):
        source = """
            from torch.multiprocessing.spawn import spawn

            spawn(lambda rank: rank)
        """
        [finding] = self.project({"launch.py": source}).findings()
        self.assertIn("so `spawn` fails", finding["message"])


if __name__ == "__main__":
    unittest.main()
