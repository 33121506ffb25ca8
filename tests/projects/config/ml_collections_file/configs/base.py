import ml_collections

def defaults():
    config = ml_collections.ConfigDict()
    config.model = model = ml_collections.ConfigDict()
    model.width = 8
    model.lipschitz = "none"
    return config
