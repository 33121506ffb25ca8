net: {name: cache, shared: true}  # culprit
