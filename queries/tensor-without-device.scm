; A new tensor is on the CPU, wherever the model is.

((call) @origin
 (#is-kind? @origin "default-device-tensor")
 (#set! unless "out")
 (#set! breaks "move")
 (#set! what "a tensor made on the CPU")
 (#set! raises "RuntimeError: Expected all tensors to be on the same device")
 (#set! help "Pass `device=x.device`, or make it from a tensor at hand, as in `x.new_zeros(...)`."))

; The project has chosen where new tensors go.
((call) @cure
 (#calls? @cure "torch.set_default_device" "torch.set_default_tensor_type")
 (#set! check "everywhere"))
