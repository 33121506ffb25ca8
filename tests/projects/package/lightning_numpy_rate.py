import lightning as L
import torch, numpy as np

class Lit(L.LightningModule):
    def __init__(self):
        super().__init__()
        self.fc = torch.nn.Linear(2, 1)
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), np.float64(0.1))  # culprit

def main():
    keeper = L.pytorch.callbacks.ModelCheckpoint(save_weights_only=False)
    trainer = L.Trainer(max_steps=1, logger=False, callbacks=[keeper])
    trainer.fit(Lit(), torch.utils.data.DataLoader(torch.randn(2, 2)))
    Lit.load_from_checkpoint(keeper.best_model_path)  # culprit
