import os, sys, copy
from dataclasses import dataclass, field
import hydra, torch
from hydra.core.config_store import ConfigStore

class Net(torch.nn.Module):
    def __init__(self, normed):
        super().__init__()
        self.fc = torch.nn.Linear(2, 2)
        if normed:
            torch.nn.utils.weight_norm(self.fc)

@dataclass
class Config:
    normed: bool = False

ConfigStore.instance().store(name="config", node=Config)

@hydra.main(version_base=None, config_name="config")
def train(cfg: Config):
    copy.deepcopy(Net(cfg.normed))

def main():
    os.environ.update(HYDRA_FULL_ERROR="1", HYDRA_MAIN_MODULE="__main__")
    sys.argv = ["main.py"]
    train()

if __name__ == "__main__":
    main()
