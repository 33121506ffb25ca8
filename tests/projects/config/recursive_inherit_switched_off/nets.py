from torch import nn

class Sdf(nn.Module):
    def __init__(self, dims, weight_norm=False):
        super().__init__()
        for i in range(len(dims) - 1):
            lin = nn.Linear(dims[i], dims[i + 1])
            if weight_norm:
                lin = nn.utils.weight_norm(lin)
            setattr(self, "lin" + str(i), lin)

def make(cfg):
    return Sdf(**cfg["model"]["decoder"])
