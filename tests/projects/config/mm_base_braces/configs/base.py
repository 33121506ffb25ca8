cosine = True  # culprit
