"""Accelerate replaces `forward` by a partial, which can be saved."""

import copy

import torch
from accelerate.hooks import ModelHook, add_hook_to_module
from torch import nn


def main():
    net = add_hook_to_module(nn.Linear(2, 2), ModelHook())
    copy.deepcopy(net)
