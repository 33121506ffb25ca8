CLASSES = ["cat"]
