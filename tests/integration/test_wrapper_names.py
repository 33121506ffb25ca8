"""No attribute that a real wrapper has of its own is reported as missing from it, and Accelerate
wraps what pickleproof says it does."""

import json
from concurrent.futures import ThreadPoolExecutor

from support import ProjectTest
from tools import TORCH_VERSIONS, execute, kit, torch_python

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


PREPARES = """\
import os, torch
from accelerate import Accelerator

store = torch.distributed.FileStore("store", 2)
rank = int(os.environ["RANK"])
torch.distributed.init_process_group("gloo", store=store, rank=rank, world_size=2)
accelerator = Accelerator(cpu=True)
trained = torch.nn.Linear(1, 1)
trained, _ = accelerator.prepare(trained, torch.optim.SGD(trained.parameters()))
print(accelerator.unwrap_model(trained).in_features, end=" ")
print(hasattr(trained, "in_features"), flush=True)
if os.environ.get("GOES_ON"):
    print(trained.in_features)
torch.distributed.barrier()
"""


class Accelerate(ProjectTest):
    def test_two_processes_wrap_the_model(self):
        project = self.project({"main.py": PREPARES})
        python = kit("projects") / "bin/python"

        def run(rank):
            sizes = {"WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2", "OMP_NUM_THREADS": "1"}
            place = {"RANK": rank, "LOCAL_RANK": rank, "MASTER_ADDR": "127.0.0.1"}
            env = {"GLOO_SOCKET_IFNAME": "lo", **sizes, **place}
            return execute(python, "main.py", cwd=project.root, env=env).stdout

        with ThreadPoolExecutor(2) as pool:
            for said in pool.map(run, "01"):
                self.assertIn("1 False", said)
        for flags in ((), ("--python", str(kit("projects")))):
            found = project.findings(*flags)
            self.assertEqual([(f["rule"], f["line"]) for f in found], [("wrapper-attribute", 13)])
