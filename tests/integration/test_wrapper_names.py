"""No attribute that a real wrapper has of its own is reported as missing from it."""

import json

from support import ProjectTest
from tools import TORCH_VERSIONS, execute, torch_python

WRAPPERS = (
    "torch.nn.DataParallel",
    "torch.nn.parallel.DistributedDataParallel",
    "torch.optim.swa_utils.AveragedModel",
)
PROBE = """
import json, sys, torch
torch.distributed.init_process_group(
    "gloo", store=torch.distributed.FileStore("store", 1), rank=0, world_size=1
)
print(json.dumps({name: dir(eval(name)(torch.nn.Linear(1, 1))) for name in sys.argv[1:]}))
"""


class OwnNames(ProjectTest):
    def test_only_the_name_of_the_model_is_reported(self):
        for version in TORCH_VERSIONS:
            project = self.project()
            done = execute(
                *(torch_python(version), "-c", PROBE, *WRAPPERS),
                cwd=project.root,
                env={"GLOO_SOCKET_IFNAME": "lo"},
            )
            for number, (wrapper, names) in enumerate(
                json.loads(done.stdout.splitlines()[-1]).items()
            ):
                read = ["in_features", *(name for name in names if name != "__dict__")]
                reads = "".join(f"wrapper.{name}\n" for name in read)
                head = f"import torch\nwrapper = {wrapper}(torch.nn.Linear(1, 1))\n"
                project.write({f"script{number}.py": head + reads})
            findings = project.findings("--select", "wrapper-attribute")
            with self.subTest(version):
                self.assertEqual(len(findings), len(WRAPPERS), findings)
                for finding in findings:
                    self.assertIn("`in_features`", finding["message"])
