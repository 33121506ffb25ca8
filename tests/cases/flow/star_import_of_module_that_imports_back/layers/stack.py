from . import Gate


def stack():
    return [Gate(), Gate()]
