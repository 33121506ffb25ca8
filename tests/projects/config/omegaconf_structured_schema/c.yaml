smooth: true  # culprit
system:
  geometry:
    weight_norm: ${smooth}
