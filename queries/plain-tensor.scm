; .to() moves parameters and buffers, and no other tensor.

((assignment) @origin
 (#is-kind? @origin "plain-tensor")
 (#set! check "plain-tensor")
 (#set! breaks "move")
 (#set! what "a tensor that is neither a parameter nor a buffer")
 (#set! raises "RuntimeError: Expected all tensors to be on the same device")
 (#set! also-raises "RuntimeError: Input type (FloatTensor) and weight type (FloatTensor) | RuntimeError: Input type (FloatTensor) and weight type (MPSFloatType) | RuntimeError: Input type (MPSFloatType) and weight type (FloatTensor) | RuntimeError: Tensor on device ... is not on the expected device | RuntimeError: Expected object of device type ... but got device type | RuntimeError: Expected object of backend ... but got backend | RuntimeError: indices should be either on cpu or on the same device as the indexed tensor | RuntimeError: expected device ... but got device | RuntimeError: invalid gradient at index ... expected device ... but got")
 (#set! help "Register it with `self.register_buffer(name, tensor, persistent=False)`, which leaves checkpoints as they are."))
