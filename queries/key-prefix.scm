; A wrapper puts `module.` before each key of a state dict, and torch.compile `_orig_mod.`.

((call) @origin
 (#set! check "key-prefix")
 (#set! breaks "restore")
 (#set! what "only one side has `{}`")
 (#set! raises "RuntimeError: Error(s) in loading state_dict for ...Missing key(s) in state_dict")
 (#set! also-raises "Unexpected key(s) in state_dict: \"module. | Unexpected key(s) in state_dict: \"_orig_mod. | Missing key(s) in state_dict: \"module. | Missing key(s) in state_dict: \"_orig_mod.")
 (#set! help "Save the state dict of the bare model, and load it before you wrap or compile."))

; The files of safetensors have keys too.
((call) @use
 (#calls? @use "safetensors.torch.save_file")
 (#set! on "0 tensors")
 (#set! check "save")
 (#set! performs "restore"))

((call) @use
 (#calls? @use "safetensors.torch.load_file")
 (#set! check "load")
 (#set! performs "restore"))
