; Preparing a model for quantization puts local functions into each layer's qconfig.

((call) @origin
 (#calls? @origin "torch.ao.quantization.prepare" "torch.ao.quantization.prepare_qat")
 (#set! attribute "qconfig")
 (#set! breaks "pickle send")
 (#set! what "local functions that preparing for quantization puts there")
 (#set! raises "AttributeError: Can't get local object '_add_module_to_qconfig_obs_ctr.<locals>.get_factory_kwargs_based_on_module_device'")
 (#set! help "Save `state_dict()` and not the model, or `convert` it first."))

((call) @cure
 (#calls? @cure "torch.ao.quantization.convert")
 (#set! attribute "qconfig"))
