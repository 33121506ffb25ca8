inherit_from: configs/base.yaml
model:
  decoder:
    dims: [3, 4, 1]
