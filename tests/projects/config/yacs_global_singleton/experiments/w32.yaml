MODEL:
  NAME: pose
  EXTRA:
    FUSE: SUM  # culprit
