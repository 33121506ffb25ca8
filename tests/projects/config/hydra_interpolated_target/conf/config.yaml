defaults:
  - data: words
  - model: ${data}_tagger
  - optional local: default
  - _self_
