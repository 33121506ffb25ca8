; A model does not look inside plain lists and dicts.

((assignment) @origin
 (#is-kind? @origin "container")
 (#set! check "plain-container")
 (#set! breaks "move restore")
 (#set! what "layers or parameters in a plain container")
 (#set! raises "RuntimeError: Expected all tensors to be on the same device")
 (#set! also-raises "RuntimeError: Input type (FloatTensor) and weight type (FloatTensor) | RuntimeError: Input type (FloatTensor) and weight type (MPSFloatType) | RuntimeError: Input type (MPSFloatType) and weight type (FloatTensor) | RuntimeError: Tensor on device ... is not on the expected device | RuntimeError: Expected object of device type ... but got device type | RuntimeError: Expected object of backend ... but got backend | RuntimeError: indices should be either on cpu or on the same device as the indexed tensor | RuntimeError: expected device ... but got device | RuntimeError: invalid gradient at index ... expected device ... but got")
 (#set! help "Use `nn.ModuleList`, `nn.ModuleDict`, `nn.ParameterList` or `nn.ParameterDict`. The optimizer and `state_dict()` miss these weights too."))
