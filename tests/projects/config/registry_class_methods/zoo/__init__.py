from zoo.common import registry
from zoo.captioner import Captioner
