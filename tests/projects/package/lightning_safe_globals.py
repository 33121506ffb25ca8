import lightning as L
import torch, functools

class Lit(L.LightningModule):
    def __init__(self, optimizer):
        super().__init__()
        self.save_hyperparameters()
        self.fc = torch.nn.Linear(2, 1)
    def training_step(self, batch, i):
        return self.fc(batch).sum()
    def configure_optimizers(self):
        return self.hparams.optimizer(self.parameters())

def main():
    torch.serialization.add_safe_globals([functools.partial, torch.optim.SGD])
    trainer = L.Trainer(max_steps=1, logger=False)
    trainer.fit(Lit(functools.partial(torch.optim.SGD, lr=0.1)), torch.utils.data.DataLoader(torch.randn(2, 2)))
    Lit.load_from_checkpoint(trainer.checkpoint_callback.best_model_path)
