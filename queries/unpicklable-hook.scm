; A layer keeps its hooks, so they are copied and saved with it.

((call) @origin
 (#calls? @origin
  "torch.nn.Module.register_forward_hook" "torch.nn.Module.register_forward_pre_hook"
  "torch.nn.Module.register_backward_hook" "torch.nn.Module.register_full_backward_hook"
  "torch.nn.Module.register_full_backward_pre_hook" "torch.nn.Module._register_state_dict_hook"
  "torch.nn.Module.register_state_dict_pre_hook" "torch.nn.Module.register_state_dict_post_hook"
  "torch.nn.Module._register_load_state_dict_pre_hook"
  "torch.nn.Module.register_load_state_dict_pre_hook"
  "torch.nn.Module.register_load_state_dict_post_hook" "torch.Tensor.register_hook"
  "torch.Tensor.register_post_accumulate_grad_hook")
 (#set! on "0 hook")
 (#set! check "hook")
 (#set! breaks "pickle send")
 (#set! what "a hook that is a lambda or a local function")
 (#set! raises "AttributeError: Can't get local object '...<locals>.{}'")
 (#set! help "Register a method, a function at the top of the file, or `functools.partial` of either. Or call `remove()` on the hook's handle when it has done its work."))

; For a model whose class is not known, or if transformers is not there to be read.

((call) @origin
 (#calls? @origin "transformers.PreTrainedModel.enable_input_require_grads")
 (#set! attribute "_require_grads_hook")
 (#set! check "in-package")
 (#set! breaks "pickle send")
 (#set! what "the local function with which transformers hooks the embeddings")
 (#set! raises "AttributeError: Can't get local object '...<locals>.make_inputs_require_grads'")
 (#set! help "Save `state_dict()`, or call `disable_input_require_grads()` before you save."))

((call) @cure
 (#calls? @cure "transformers.PreTrainedModel.disable_input_require_grads")
 (#set! attribute "_require_grads_hook"))
