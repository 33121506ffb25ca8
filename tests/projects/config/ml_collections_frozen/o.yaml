head: {wn: true}  # culprit
