; The old weight_norm replaces a parameter by a tensor that is computed from two others.

((call) @origin
 (#calls? @origin "torch.nn.utils.weight_norm" "torch.nn.utils.weight_norm.WeightNorm.apply")
 (#set! attribute "weight")
 (#set! named-by "1 name")
 (#set! check "recomputed")
 (#set! breaks "deepcopy send")
 (#set! what "a weight that `weight_norm` computes")
 (#set! raises "RuntimeError: Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol")
 (#set! also-raises "RuntimeError: Cowardly refusing to serialize non-leaf tensor which requires_grad")
 (#set! help "Build a second model and load the `state_dict()` into it, or call `remove_weight_norm` before copying. `parametrizations.weight_norm` can be deep-copied, but then `torch.save(model)` fails."))

((call) @cure
 (#calls? @cure "torch.nn.utils.remove_weight_norm")
 (#set! attribute "weight")
 (#set! named-by "1 name"))
