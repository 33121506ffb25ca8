_base_ = ["base.py"]
teacher = dict(type="Head", cosine={{_base_.cosine}})
