"""The scheduler is saved by its state, which holds no function."""

import torch
from torch import nn
from transformers import get_linear_schedule_with_warmup


def main():
    optimizer = torch.optim.SGD(nn.Linear(2, 2).parameters(), lr=0.1)
    schedule = get_linear_schedule_with_warmup(optimizer, 2, 10)
    torch.save({"schedule": schedule.state_dict()}, "state.pt")
    torch.save(schedule, "schedule.pt")
