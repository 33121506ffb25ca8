from .gate import *
from .stack import *
