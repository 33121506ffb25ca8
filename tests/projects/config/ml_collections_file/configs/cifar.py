from configs.base import defaults

def get_config():
    config = defaults()
    model = config.model
    model.lipschitz = "weight"  # culprit
    return config
