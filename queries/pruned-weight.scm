; Pruning replaces a parameter by its product with a mask. global_unstructured returns no layer, and
; comes down to custom_from_mask on each.

((call) @origin
 (#calls? @origin
  "torch.nn.utils.prune.identity" "torch.nn.utils.prune.random_unstructured"
  "torch.nn.utils.prune.l1_unstructured" "torch.nn.utils.prune.random_structured"
  "torch.nn.utils.prune.ln_structured" "torch.nn.utils.prune.custom_from_mask"
  "torch.nn.utils.prune.BasePruningMethod.apply"
  "torch.nn.utils.prune.global_unstructured")
 (#set! attribute "weight")
 (#set! named-by "1 name")
 (#set! check "masked")
 (#set! breaks "deepcopy send")
 (#set! what "a weight that pruning computes from a mask")
 (#set! raises "RuntimeError: Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol")
 (#set! also-raises "RuntimeError: Cowardly refusing to serialize non-leaf tensor which requires_grad")
 (#set! help "Make the pruning permanent with `prune.remove(layer, name)` before copying, or copy first and prune the copy."))

((call) @cure
 (#calls? @cure "torch.nn.utils.prune.remove")
 (#set! attribute "weight")
 (#set! named-by "1 name"))
