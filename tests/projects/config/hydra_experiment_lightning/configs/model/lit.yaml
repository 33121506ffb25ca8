_target_: lit.Lit
optimizer: {_target_: torch.optim.Adam, _partial_: true, lr: 0.1}  # culprit
