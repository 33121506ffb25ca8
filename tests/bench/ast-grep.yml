# The nearest that patterns alone come to five of pickleproof's rules.
id: stored-lambda
language: python
rule: { pattern: "self.$NAME = lambda $$$PARAMETERS: $BODY" }
---
id: stored-lock
language: python
rule: { pattern: "self.$NAME = threading.Lock()" }
---
id: lambda-hook
language: python
rule: { pattern: "$LAYER.register_forward_hook(lambda $$$PARAMETERS: $BODY)" }
---
id: weight-norm
language: python
rule: { pattern: "nn.utils.weight_norm($$$ARGUMENTS)" }
---
id: torch-load
language: python
rule: { pattern: "torch.load($$$ARGUMENTS)" }
