import lightning as L
import torch
from lightning.pytorch.callbacks import ModelCheckpoint

class Lit(L.LightningModule):
    def __init__(self, optimizer=torch.optim.Adam, lr=0.1):  # culprit
        super().__init__()
        self.save_hyperparameters()  # culprit
        self.optimizer = optimizer
        self.fc = torch.nn.Linear(2, 1)
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        return self.optimizer(self.parameters(), 0.1)

def main():
    keeper = ModelCheckpoint(dirpath="ck", save_last=True)
    trainer = L.Trainer(max_steps=1, logger=False, callbacks=[keeper], enable_progress_bar=False)
    trainer.fit(Lit(), torch.utils.data.DataLoader(torch.randn(2, 2)))  # culprit
    state = torch.load(keeper.last_model_path)["state_dict"]  # culprit
