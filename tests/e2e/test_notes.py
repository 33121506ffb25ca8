"""What the recorded cases do not score: notes that must not appear, and the names in messages."""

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


class Messages(ProjectTest):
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
