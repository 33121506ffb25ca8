from .coco import CLASSES
from .config import *
