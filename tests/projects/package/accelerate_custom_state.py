import argparse
import torch
from accelerate import Accelerator

class Progress:
    def __init__(self, args):
        self.args, self.step = args, 0
    def state_dict(self):
        return {"step": self.step, "schedule": lambda s: s}  # culprit
    def load_state_dict(self, state):
        self.step = state["step"]

def main():
    accelerator = Accelerator(cpu=True)
    accelerator.prepare(torch.nn.Linear(2, 2))
    accelerator.register_for_checkpointing(Progress(argparse.Namespace()))  # culprit
    accelerator.save_state("state")  # culprit
