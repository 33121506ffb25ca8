from dataclasses import dataclass
import torch, transformers

@dataclass
class Arguments(transformers.TrainingArguments):
    rank: int = 2

def main():
    (args,) = transformers.HfArgumentParser([Arguments]).parse_args_into_dataclasses(["--output_dir", "o", "--use_cpu"])  # culprit
    torch.save({"args": args}, "b.pt")  # culprit
    torch.load("b.pt")  # culprit
