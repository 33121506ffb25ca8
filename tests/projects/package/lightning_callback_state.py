import lightning as L
import numpy as np
import torch

class History(L.Callback):
    def __init__(self):
        self.losses = []
    def state_dict(self):
        return {"losses": np.array(self.losses)}  # culprit

class Lit(L.LightningModule):
    def __init__(self):
        super().__init__()
        self.fc = torch.nn.Linear(2, 1)
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)

def main():
    trainer = L.Trainer(max_steps=1, logger=False, callbacks=[History()], enable_progress_bar=False)  # culprit
    trainer.fit(Lit(), torch.utils.data.DataLoader(torch.randn(2, 2)))
    trainer.save_checkpoint("a.ckpt")
    Lit.load_from_checkpoint("a.ckpt")  # culprit
