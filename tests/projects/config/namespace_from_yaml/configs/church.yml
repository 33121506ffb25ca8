model:
  ch: 8
  ema: true
  normalize: true  # culprit
