LOSS:
  NAME: huber  # culprit
