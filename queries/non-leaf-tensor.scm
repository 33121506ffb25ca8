; A tensor that was computed from one that requires gradients, by whichever kind of expression.

((call) @origin
 (#is-kind? @origin "non-leaf-tensor")
 (#set! check "non-leaf")
 (#set! breaks "deepcopy send")
 (#set! what "a tensor that is part of the autograd graph")
 (#set! raises "RuntimeError: Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol")
 (#set! also-raises "RuntimeError: Cowardly refusing to serialize non-leaf tensor which requires_grad")
 (#set! help "Store it with `.detach()` if no gradient is needed through it. Otherwise compute it where it is used, or inside `nn.Parameter(...)`."))

((binary_operator) @origin
 (#is-kind? @origin "non-leaf-tensor")
 (#set! check "non-leaf")
 (#set! breaks "deepcopy send")
 (#set! what "a tensor that is part of the autograd graph"))

((unary_operator) @origin
 (#is-kind? @origin "non-leaf-tensor")
 (#set! check "non-leaf")
 (#set! breaks "deepcopy send")
 (#set! what "a tensor that is part of the autograd graph"))

((subscript) @origin
 (#is-kind? @origin "non-leaf-tensor")
 (#set! check "non-leaf")
 (#set! breaks "deepcopy send")
 (#set! what "a tensor that is part of the autograd graph"))

((attribute) @origin
 (#is-kind? @origin "non-leaf-tensor")
 (#set! check "non-leaf")
 (#set! breaks "deepcopy send")
 (#set! what "a tensor that is part of the autograd graph"))

((augmented_assignment) @origin
 (#is-kind? @origin "non-leaf-tensor")
 (#set! check "non-leaf")
 (#set! breaks "deepcopy send")
 (#set! what "a tensor that is part of the autograd graph"))

; Whatever is done to a new parameter gives a tensor that is none.
((call) @origin
 (#calls? @origin "torch.nn.Parameter")
 (#set! check "demoted")
 (#set! breaks "restore")
 (#set! what "a tensor that was computed from a new parameter and is none itself")
 (#set! message "so it is neither trained nor saved")
 (#set! raises "")
 (#set! help "Move the conversion or the arithmetic inside `nn.Parameter(...)`. The state dict gains a key, so older checkpoints need `strict=False`."))
