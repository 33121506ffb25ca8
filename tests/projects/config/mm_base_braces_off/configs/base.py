cosine = False
