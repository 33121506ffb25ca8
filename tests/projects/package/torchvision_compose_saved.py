import torch
from torchvision import transforms as T

def main():
    preprocess = T.Compose([T.Resize(8), T.ToTensor()])  # culprit
    torch.save({"preprocess": preprocess}, "s.pt")  # culprit
    torch.load("s.pt")  # culprit
