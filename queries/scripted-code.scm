; What TorchScript has compiled is saved by torch.jit.save, and not by pickle.

((call) @origin
 (#calls? @origin "torch.jit.script" "torch.jit.trace")
 (#is-kind? @origin "model")
 (#set! breaks "pickle send")
 (#set! what "a scripted or traced model")
 (#set! raises "RuntimeError: Tried to serialize object which does not have a __getstate__ method defined")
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
