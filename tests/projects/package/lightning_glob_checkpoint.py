import glob
import lightning as L
import numpy as np
import torch

class Lit(L.LightningModule):
    def __init__(self, class_weights):
        super().__init__()
        self.save_hyperparameters()  # culprit
        self.fc = torch.nn.Linear(2, 1)
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)

def main():
    trainer = L.Trainer(max_steps=1, logger=False, default_root_dir="run", enable_progress_bar=False)
    trainer.fit(Lit(np.ones(2)), torch.utils.data.DataLoader(torch.randn(2, 2)))  # culprit
    checkpoint = torch.load(glob.glob("run/checkpoints/*.ckpt")[0])  # culprit
    model = Lit(**checkpoint["hyper_parameters"])
    model.load_state_dict(checkpoint["state_dict"])
