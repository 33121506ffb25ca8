model = dict(wn=True)  # culprit
