- id: pickleproof
  name: pickleproof
  description: Find what stops a PyTorch model from being copied, saved, loaded, sent or moved.
  # The flag is here and not in `args`, which a project's own `args` would replace.
  entry: pickleproof check --force-exclude
  language: python
  types_or: [python, jupyter, yaml, json, toml]
  # In parallel batches, a fault that spans two staged files would be reported by each.
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
