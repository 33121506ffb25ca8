import lightning as L
import torch, pathlib

class Lit(L.LightningModule):
    def __init__(self, root, rate=0.1):
        super().__init__()
        self.save_hyperparameters()
        self.hparams.pop("root")
        self.fc = torch.nn.Linear(2, 1)
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)

def main():
    trainer = L.Trainer(max_steps=1, logger=False)
    trainer.fit(Lit(pathlib.Path(".")), torch.utils.data.DataLoader(torch.randn(2, 2)))
    trainer.save_checkpoint("a.ckpt")
    torch.load("a.ckpt")
