"""Each call in uses.scm really copies or pickles its argument, just where the tool says so."""

import json

from compare_values import HERE
from support import ProjectTest
from tools import TORCH_VERSIONS, execute, torch_python

PROGRAM = """import copy, multiprocessing, pickle, threading, functorch, torch
import torch.distributed as dist
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from torch import nn
from torch.ao import quantization

class Locked(nn.Linear):
    def __init__(self):
        super().__init__(2, 2)
        self.lock = threading.Lock()

def join_group():
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)

fork, spawn = multiprocessing.get_context("fork"), multiprocessing.get_context("spawn")
model = Locked()
"""
FAILING = """
copy.deepcopy(model)
pickle.dumps(model)
torch.optim.swa_utils.AveragedModel(model)
nn.TransformerDecoder(model, 1)
nn.Transformer(4, 1, 1, 1, activation=model)
nn.utils.fusion.fuse_conv_bn_eval(model.eval(), nn.BatchNorm1d(2).eval())
nn.utils.fuse_linear_bn_eval(linear=model.eval(), bn=nn.BatchNorm1d(2).eval())
functorch.make_functional(model)
functorch.make_functional_with_buffers(model)
quantization.prepare(model)
quantization.prepare_qat(model)
quantization.convert(model)
quantization.fuse_modules(model, [])
quantization.fuse_modules_qat(model, [])
quantization.quantize(model, repr, [])
quantization.quantize_qat(model, repr, [])
quantization.quantize_dynamic(model)
join_group(); dist.all_gather_object([None], model)
join_group(); dist.gather_object(model, [None])
join_group(); dist.broadcast_object_list([model])
join_group(); dist.scatter_object_list([None], [model])
torch.multiprocessing.spawn(print, (model,))
spawn.Pool(1, repr, (model,))
with fork.Pool(1) as pool: pool.apply(repr, (model,))
with fork.Pool(1) as pool: pool.starmap_async(repr, [(model,)]).get()
with fork.Pool(1) as pool: list(pool.imap(repr, [model]))
with ProcessPoolExecutor(1) as pool: pool.submit(repr, model).result()
""".strip().splitlines()
HARMLESS = """
copy.copy(model)
quantization.convert(model, None, True)
quantization.quantize(model, repr, [], None, True)
quantization.quantize_qat(model, repr, [], True)
quantization.quantize_dynamic(model, None, torch.qint8, None, True)
with fork.Pool(1, repr, (model,)) as pool: pool.apply(int)
with ThreadPoolExecutor(1) as pool: pool.submit(repr, model).result()
""".strip().splitlines()


class Uses(ProjectTest):
    def test_a_call_is_an_error_just_if_it_fails(self):
        calls = {f"call_{number}.py": call for number, call in enumerate(FAILING + HARMLESS)}
        project = self.project({name: f"{PROGRAM}{call}\n" for name, call in calls.items()})
        errors = {finding["path"] for finding in project.findings("--min-level", "error")}
        self.assertEqual([call for name, call in calls.items() if name in errors], FAILING)
        expected = dict.fromkeys(FAILING, "TypeError: cannot pickle '_thread.lock' object")
        expected.update(dict.fromkeys(HARMLESS, "works"))
        for version in TORCH_VERSIONS:
            done = execute(torch_python(version), "-B", HERE / "run_programs.py", project.root)
            seen = {calls[name]: outcome for name, outcome in json.loads(done.stdout).items()}
            self.assertEqual(seen, expected, version)
