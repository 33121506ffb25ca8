"""The keyword passes through a classifier to its encoder."""

import torch
from transformers import DistilBertConfig, DistilBertForSequenceClassification


def main():
    model = DistilBertForSequenceClassification(DistilBertConfig(dim=8, n_layers=1, n_heads=2, hidden_dim=8, vocab_size=20))
    batch = {"input_ids": torch.ones(1, 4, dtype=torch.long)}
    model(**batch, output_hidden_states=True)  # culprit
    torch.save(model, "model.pt")
