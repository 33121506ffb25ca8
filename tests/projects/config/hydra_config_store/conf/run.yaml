defaults:
  - schema
  - _self_
policy:
  squash: none  # culprit
