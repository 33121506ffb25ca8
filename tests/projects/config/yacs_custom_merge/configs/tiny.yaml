BASE: [base.yaml]
MODEL:
  NAME: tiny
