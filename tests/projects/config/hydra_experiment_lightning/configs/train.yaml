defaults:
  - model: lit
  - _self_
trainer: {_target_: lightning.pytorch.Trainer, max_steps: 1, logger: false}
callbacks:
  keep: {_target_: lightning.pytorch.callbacks.ModelCheckpoint, dirpath: ck}
