; A new tensor is on the CPU, wherever the model is.

((call) @origin
 (#is-kind? @origin "default-device-tensor")
 (#set! unless "out")
 (#set! breaks "move")
 (#set! what "a tensor made on the CPU")
 (#set! raises "RuntimeError: Expected all tensors to be on the same device")
 (#set! also-raises "RuntimeError: Input type (FloatTensor) and weight type (FloatTensor) | RuntimeError: Input type (FloatTensor) and weight type (MPSFloatType) | RuntimeError: Input type (MPSFloatType) and weight type (FloatTensor) | RuntimeError: Tensor on device ... is not on the expected device | RuntimeError: Expected object of device type ... but got device type | RuntimeError: Expected object of backend ... but got backend | RuntimeError: indices should be either on cpu or on the same device as the indexed tensor | RuntimeError: expected device ... but got device | RuntimeError: invalid gradient at index ... expected device ... but got")
 (#set! help "Pass `device=x.device`, or make it from a tensor at hand, as in `x.new_zeros(...)`."))

((call) @origin
 (#set! check "layer-on-cpu")
 (#set! breaks "move")
 (#set! what "a new `{}` layer on the CPU")
 (#set! help "Make the layer in `__init__`, where it is also trained and saved."))

; The project has chosen where new tensors go.
((call) @cure
 (#calls? @cure "torch.set_default_device" "torch.set_default_tensor_type")
 (#set! check "everywhere"))
