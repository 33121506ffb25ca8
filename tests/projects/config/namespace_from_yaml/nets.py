from torch import nn

class Denoiser(nn.Module):
    def __init__(self, config):
        super().__init__()
        conv = nn.Conv2d(3, config.model.ch, 3)
        self.conv = nn.utils.weight_norm(conv) if config.model.normalize else conv  # culprit
