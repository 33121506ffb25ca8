from dataclasses import dataclass, asdict
import lightning.pytorch as pl
import torch

@dataclass
class Optim:
    lr: float = 0.1

class Base(pl.LightningModule):
    def __init__(self, **kwargs):
        super().__init__()
        self.save_hyperparameters()  # culprit
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)

class Task(Base):
    def __init__(self, width=2, **kwargs):
        super().__init__(**kwargs)  # culprit
        self.fc = torch.nn.Linear(width, 1)

def main():
    trainer = pl.Trainer(max_steps=1, logger=False, callbacks=pl.callbacks.ModelCheckpoint("ck", filename="best"))
    trainer.fit(Task(optim=Optim()), train_dataloaders=torch.utils.data.DataLoader(torch.randn(2, 2)))  # culprit
    torch.load("ck/best.ckpt")  # culprit
