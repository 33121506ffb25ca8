width: 8
gate: hard  # culprit
