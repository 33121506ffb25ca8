import lightning as L
import torch

class Lit(L.LightningModule):
    def __init__(self, rate=0.1, optimizer=None):
        super().__init__()
        self.save_hyperparameters(logger=False)  # culprit
        self.fc = torch.nn.Linear(2, 1)
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        return (self.hparams.optimizer or torch.optim.SGD)(self.parameters())
