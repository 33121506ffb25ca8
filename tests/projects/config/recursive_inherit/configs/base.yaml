model:
  decoder:
    dims: [3, 8, 1]
    weight_norm: true  # culprit
