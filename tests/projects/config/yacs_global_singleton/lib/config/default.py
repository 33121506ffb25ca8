from yacs.config import CfgNode as CN

_C = CN()
_C.MODEL = CN()
_C.MODEL.NAME = "plain"
_C.MODEL.EXTRA = CN(new_allowed=True)

def update_config(cfg, path):
    cfg.defrost()
    cfg.merge_from_file(path)
    cfg.freeze()
