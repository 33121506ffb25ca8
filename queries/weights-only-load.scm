; What torch.save takes and the weights-only loader refuses. It is reported only if the project
; loads the file in that way.

; Any model, function, class or instance of the project's own.
((call) @origin
 (#set! check "refused")
 (#set! breaks "load")
 (#set! what "{}")
 (#set! raises "UnpicklingError: Weights only load failed")
 (#set! help "Save `state_dict()` and plain values. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "argparse.Namespace" "argparse.ArgumentParser.parse_args" "types.SimpleNamespace")
 (#set! breaks "load")
 (#set! what "a namespace")
 (#set! help "Save `vars(...)` of it. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "pathlib.Path" "pathlib.Path.cwd" "pathlib.Path.home")
 (#set! breaks "load")
 (#set! what "a path")
 (#set! help "Save `str(...)` of it. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin
  "numpy.mean" "numpy.median" "numpy.std" "numpy.var" "numpy.sum" "numpy.max" "numpy.min"
  "numpy.array" "numpy.asarray" "numpy.zeros" "numpy.ones" "numpy.eye" "torch.Tensor.numpy")
 (#set! breaks "load")
 (#set! what "a NumPy value")
 (#set! help "Save `.tolist()` of it, which is a plain number for a scalar. If you trust the file, load it with `weights_only=False`."))

((attribute) @origin
 (#resolves-to? @origin "torch.__version__")
 (#set! breaks "load")
 (#set! what "`torch.__version__`, which is no plain string")
 (#set! help "Save `str(torch.__version__)`."))

; The project has told the loader what else to accept.
((call) @cure
 (#calls? @cure "torch.serialization.add_safe_globals" "torch.serialization.safe_globals")
 (#set! check "everywhere"))
