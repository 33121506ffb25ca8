open: true  # culprit
