; A parametrized layer can be copied, but refuses to be pickled.

((call) @origin
 (#calls? @origin
  "torch.nn.utils.parametrize.register_parametrization" "torch.nn.utils.parametrizations.weight_norm"
  "torch.nn.utils.parametrizations.spectral_norm" "torch.nn.utils.parametrizations.orthogonal")
 (#set! attribute "weight")
 (#set! named-by "1 name, 1 tensor_name")
 (#set! breaks "pickle send")
 (#set! what "a parametrization")
 (#set! raises "RuntimeError: Serialization of parametrized modules is only supported through state_dict()")
 (#set! help "Save `state_dict()` and not the model, or call `remove_parametrizations` first."))

; This one also registers a local function, which outlasts remove_parametrizations.
((call) @origin
 (#calls? @origin "torch.nn.utils.parametrizations.weight_norm")
 (#set! attribute "_load_state_dict_pre_hooks")
 (#set! breaks "pickle send")
 (#set! what "a local function that `weight_norm` registers and nothing removes")
 (#set! raises "AttributeError: Can't get local object 'weight_norm.<locals>._weight_norm_compat_hook'")
 (#set! help "Save `state_dict()` and not the model, or clear the layer's `_load_state_dict_pre_hooks` after `remove_parametrizations`."))

((call) @cure
 (#calls? @cure "torch.nn.utils.parametrize.remove_parametrizations")
 (#set! attribute "weight")
 (#set! named-by "1 tensor_name"))
