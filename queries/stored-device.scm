; A device is a note where it is stored, and a warning if `forward` puts a tensor on it.

((assignment) @origin
 (#is-kind? @origin "device")
 (#set! check "stored-device")
 (#set! breaks "move")
 (#set! what "a fixed device")
 (#set! raises "RuntimeError: Expected all tensors to be on the same device")
 (#set! also-raises "RuntimeError: Input type (FloatTensor) and weight type (FloatTensor) | RuntimeError: Input type (FloatTensor) and weight type (MPSFloatType) | RuntimeError: Input type (MPSFloatType) and weight type (FloatTensor) | RuntimeError: Tensor on device ... is not on the expected device | RuntimeError: Expected object of device type ... but got device type | RuntimeError: Expected object of backend ... but got backend | RuntimeError: indices should be either on cpu or on the same device as the indexed tensor | RuntimeError: expected device ... but got device | RuntimeError: invalid gradient at index ... expected device ... but got")
 (#set! help "Use the input's device, as in `device=x.device`, or a property that returns `next(self.parameters()).device`."))

((call) @origin
 (#is-kind? @origin "fixed-device-tensor")
 (#set! breaks "move")
 (#set! what "a tensor on a fixed device"))
