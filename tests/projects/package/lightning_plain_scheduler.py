import lightning as L
import numpy as np
import torch

class Lit(L.LightningModule):
    def __init__(self):
        super().__init__()
        self.fc = torch.nn.Linear(2, 1)
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        optimizer = torch.optim.SGD(self.parameters(), 0.1)
        return [optimizer], [{"scheduler": torch.optim.lr_scheduler.LambdaLR(optimizer, lambda s: 1 / (1 + s)), "interval": "step"}]

def main():
    trainer = L.Trainer(max_steps=1, logger=False, enable_progress_bar=False)
    trainer.fit(Lit(), torch.utils.data.DataLoader(torch.randn(2, 2)))
    Lit.load_from_checkpoint(trainer.checkpoint_callback.best_model_path)
