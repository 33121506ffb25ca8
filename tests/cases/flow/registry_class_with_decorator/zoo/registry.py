class Registry:
    def __init__(self):
        self._items = {}
    def register(self):
        def deco(cls):
            self._items[cls.__name__] = cls
            return cls
        return deco
    def get(self, k):
        return self._items[k]
MODELS = Registry()
def build_model(cfg):
    cfg = dict(cfg)
    return MODELS.get(cfg.pop("type"))(**cfg)  # culprit
