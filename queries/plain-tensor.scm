; .to() moves parameters and buffers, and no other tensor.

((assignment) @origin
 (#is-kind? @origin "plain-tensor")
 (#set! check "plain-tensor")
 (#set! breaks "move")
 (#set! what "a tensor that is neither a parameter nor a buffer")
 (#set! raises "RuntimeError: Expected all tensors to be on the same device")
 (#set! help "Register it with `self.register_buffer(name, tensor, persistent=False)`, which leaves checkpoints as they are."))
