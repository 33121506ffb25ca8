import lightning as L
import torch, numpy as np

class Lit(L.LightningModule):
    def __init__(self):
        super().__init__()
        self.fc = torch.nn.Linear(2, 1)
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), np.float64(0.1))

def main():
    trainer = L.Trainer(max_steps=1, logger=False, enable_checkpointing=False)
    trainer.fit(Lit(), torch.utils.data.DataLoader(torch.randn(2, 2)))
    trainer.save_checkpoint("a.ckpt", weights_only=True)
    Lit.load_from_checkpoint("a.ckpt")
