_target_: agents.Mlp
wrap:
  _target_: hydra.utils.get_method
  path: torch.nn.utils.weight_norm  # culprit
