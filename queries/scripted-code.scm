; What TorchScript has compiled is saved by torch.jit.save, and not by pickle.

((call) @origin
 (#calls? @origin "torch.jit.script" "torch.jit.trace" "torch.jit.trace_module")
 (#is-kind? @origin "model")
 (#set! breaks "pickle send")
 (#set! what "a scripted or traced model")
 (#set! raises "RuntimeError: Tried to serialize object ... which does not have a __getstate__ method defined!")
 (#set! help "Keep the plain model and script it when it is exported, or save it with `torch.jit.save`."))

((call) @origin
 (#calls? @origin "torch.jit.script" "torch.jit.trace")
 (#is-kind? @origin "function")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a scripted function")
 (#set! raises "PickleError: ScriptFunction cannot be pickled")
 (#set! help "Call the scripted function by its name, or store a plain function that calls it."))

((function_definition) @origin
 (#calls? @origin "torch.jit.script")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a scripted function")
 (#set! raises "PickleError: ScriptFunction cannot be pickled")
 (#set! help "Call the scripted function by its name, or store a plain function that calls it."))

((call) @origin
 (#calls? @origin "torch.jit.load")
 (#set! breaks "pickle send")
 (#set! what "a loaded TorchScript model")
 (#set! help "Keep its path, leave it out in `__getstate__`, and load it again in `__setstate__`."))

((call) @origin
 (#calls? @origin "torch.compile")
 (#is-kind? @origin "model")
 (#set! torch "<2.4")
 (#set! breaks "pickle send")
 (#set! what "a model under `torch.compile`")
 (#set! raises "AttributeError: Can't pickle local object 'convert_frame.<locals>._convert_frame'")
 (#set! help "Save the model that was passed to `torch.compile`, which shares its weights."))

((call) @origin
 (#set! check "scripted-copy")
 (#set! breaks "deepcopy")
 (#set! what "a copy of TorchScript code")
 (#set! raises "ValueError: can't optimize a non-leaf Tensor")
 (#set! help "Copy the plain model, and script or trace the copy."))
