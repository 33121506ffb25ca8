import copy
import timm
from torch import nn

def main():
    model = timm.create_model("test_vit", num_classes=3)
    model.head = nn.utils.weight_norm(nn.Linear(model.num_features, 3))  # culprit
    
    copy.deepcopy(model)  # culprit
