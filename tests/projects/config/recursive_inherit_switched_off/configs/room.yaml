inherit_from: configs/base.yaml
model:
  decoder:
    weight_norm: false
