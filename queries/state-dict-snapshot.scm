; A state dict shares its tensors with the model.

((call) @origin
 (#calls? @origin "torch.nn.Module.state_dict")
 (#set! check "snapshot")
 (#set! breaks "alias")
 (#set! what "a state dict that shares its tensors with the model")
 (#set! message "so further training silently changes it")
 (#set! help "Keep `copy.deepcopy(model.state_dict())`."))
