_base_ = "./base.py"
_base_.model.stages[1].cosine = True  # culprit
