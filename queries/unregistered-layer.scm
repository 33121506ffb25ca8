; A model does not look inside plain lists and dicts.

((assignment) @origin
 (#is-kind? @origin "container")
 (#set! check "plain-container")
 (#set! breaks "move")
 (#set! what "layers or parameters in a plain container")
 (#set! raises "RuntimeError: Expected all tensors to be on the same device")
 (#set! help "Use `nn.ModuleList`, `nn.ModuleDict`, `nn.ParameterList` or `nn.ParameterDict`. The optimizer and `state_dict()` miss these weights too."))
