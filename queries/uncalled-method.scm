; A method in a checkpoint saves the whole model in place of its result.

((attribute) @origin
 (#resolves-to? @origin "torch.nn.Module.state_dict" "torch.optim.Optimizer.state_dict")
 (#set! check "never-useful")
 (#set! breaks "load")
 (#set! what "the method `state_dict`, not its result")
 (#set! message "so the checkpoint cannot be restored")
 (#set! raises "TypeError: Expected state_dict to be dict-like, got <class 'method'>.")
 (#set! help "Call it: `state_dict()`."))

((attribute) @origin
 (#resolves-to? @origin
  "torch.nn.Module.modules" "torch.nn.Module.named_modules" "torch.nn.Module.children"
  "torch.nn.Module.named_children" "torch.nn.Module.parameters" "torch.nn.Module.named_parameters"
  "torch.nn.Module.buffers" "torch.nn.Module.named_buffers")
 (#set! breaks "load")
 (#set! what "a method of the model, which takes the whole model along")
 (#set! raises "UnpicklingError: Weights only load failed")
 (#set! help "Save `state_dict()`. If the model is a `DataParallel`, `model.module.state_dict()` was probably meant."))
