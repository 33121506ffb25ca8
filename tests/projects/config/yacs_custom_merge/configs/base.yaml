MODEL:
  TYPE: ortho  # culprit
