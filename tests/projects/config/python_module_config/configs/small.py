from types import SimpleNamespace

cfg = SimpleNamespace()
cfg.width = 4
cfg.log_to = "train.log"  # culprit
