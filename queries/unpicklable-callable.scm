; Callables that look like any other, and that pickle cannot find again by name.

((attribute) @origin
 (#resolves-to? @origin
  "torch.nn.functional.max_pool1d" "torch.nn.functional.max_pool2d" "torch.nn.functional.max_pool3d"
  "torch.nn.functional.adaptive_max_pool1d" "torch.nn.functional.adaptive_max_pool2d"
  "torch.nn.functional.adaptive_max_pool3d" "torch.nn.functional.fractional_max_pool2d"
  "torch.nn.functional.fractional_max_pool3d" "torch.unique" "torch.unique_consecutive" "torch.lu")
 (#set! breaks "pickle send")
 (#set! what "`{}`, which PyTorch defines inside a function")
 (#set! raises "AttributeError: Can't get local object 'boolean_dispatch.<locals>.fn'")
 (#set! help "Store a layer such as `nn.MaxPool2d`, or a function of your own that calls this one."))

((import_from_statement) @origin
 (#resolves-to? @origin
  "torch.nn.functional.max_pool1d" "torch.nn.functional.max_pool2d" "torch.nn.functional.max_pool3d"
  "torch.nn.functional.adaptive_max_pool1d" "torch.nn.functional.adaptive_max_pool2d"
  "torch.nn.functional.adaptive_max_pool3d" "torch.nn.functional.fractional_max_pool2d"
  "torch.nn.functional.fractional_max_pool3d" "torch.unique" "torch.unique_consecutive" "torch.lu")
 (#set! breaks "pickle send")
 (#set! what "`{}`, which PyTorch defines inside a function"))

((attribute) @origin
 (#resolves-to? @origin
  "torch.nn.init.constant" "torch.nn.init.dirac" "torch.nn.init.eye" "torch.nn.init.kaiming_normal"
  "torch.nn.init.kaiming_uniform" "torch.nn.init.normal" "torch.nn.init.orthogonal"
  "torch.nn.init.sparse" "torch.nn.init.uniform" "torch.nn.init.xavier_normal"
  "torch.nn.init.xavier_uniform")
 (#set! breaks "pickle send")
 (#set! what "the deprecated initializer `{}`")
 (#set! raises "AttributeError: Can't get local object '_make_deprecate.<locals>.deprecated_init'")
 (#set! help "Use the initializer whose name ends in an underscore."))

((import_from_statement) @origin
 (#resolves-to? @origin
  "torch.nn.init.constant" "torch.nn.init.dirac" "torch.nn.init.eye" "torch.nn.init.kaiming_normal"
  "torch.nn.init.kaiming_uniform" "torch.nn.init.normal" "torch.nn.init.orthogonal"
  "torch.nn.init.sparse" "torch.nn.init.uniform" "torch.nn.init.xavier_normal"
  "torch.nn.init.xavier_uniform")
 (#set! breaks "pickle send")
 (#set! what "the deprecated initializer `{}`")
 (#set! raises "AttributeError: Can't get local object '_make_deprecate.<locals>.deprecated_init'")
 (#set! help "Use the initializer whose name ends in an underscore."))

((attribute) @origin
 (#resolves-to? @origin "torch.ops.aten.*" "torch.quantized_gru" "torch.quantized_lstm")
 (#set! breaks "pickle send")
 (#set! what "the operator `{}`")
 (#set! raises "RuntimeError: <pybind11_builtins...> is not pickleable.")
 (#set! help "Store a function of your own that calls this one."))

((attribute) @origin
 (#resolves-to? @origin
  "torch.fork" "torch.wait" "torch.init_num_threads" "torch.import_ir_module"
  "torch.import_ir_module_from_buffer" "torch.merge_type_from_type_comment" "torch.parse_ir"
  "torch.parse_schema" "torch.parse_type_comment" "torch.unify_type_list" "torch.read_vitals"
  "torch.set_vital" "torch.vitals_enabled")
 (#set! torch "<=2.6")
 (#set! breaks "pickle send")
 (#set! what "the C++ function `{}`")
 (#set! raises "TypeError: cannot pickle 'PyCapsule' object")
 (#set! help "Store a function of your own that calls this one."))

((attribute) @origin
 (#resolves-to? @origin "torch.nn.functional.ScalingType" "torch.nn.functional.SwizzleType")
 (#set! torch ">=2.14")
 (#set! breaks "pickle send")
 (#set! what "the class `{}`")
 (#set! raises "PicklingError: Can't pickle <class")
 (#set! help "Name the class where it is used."))

((attribute) @origin
 (#resolves-to? @origin "torch.manual_seed")
 (#set! torch ">=2.3")
 (#set! level "note")
 (#set! breaks "pickle send")
 (#set! what "the function `{}`")
 (#set! message "which no longer pickles once an optimizer has been made")
 (#set! raises "PicklingError: Can't pickle <function manual_seed")
 (#set! help "Store a function of your own that calls this one."))

((call) @origin
 (#calls? @origin "functools.lru_cache" "functools.lru_cache.__call__" "functools.cache")
 (#is-kind? @origin "class")
 (#set! breaks "pickle send")
 (#set! what "a cache around a class")
 (#set! raises "PicklingError: Can't pickle <...>: it's not the same object as ...")
 (#set! help "Keep the instances in a plain dict."))

; A wrapper takes its function's name, and pickle then finds the function and not the wrapper.
((call) @origin
 (#calls? @origin
  "functools.lru_cache" "functools.lru_cache.__call__" "functools.cache" "torch.no_grad.__call__"
  "torch.enable_grad.__call__" "torch.inference_mode.__call__" "torch.autocast.__call__"
  "torch.compile.__call__" "torch.compile" "torch.vmap" "torch.func.vmap" "torch.func.grad"
  "torch.func.grad_and_value" "torch.func.jacrev" "torch.func.jacfwd" "torch.func.hessian")
 (#is-kind? @origin "function")
 (#set! check "alias")
 (#set! breaks "pickle send")
 (#set! what "a wrapper around a function")
 (#set! raises "PicklingError: Can't pickle <...>: it's not the same object as ...")
 (#set! help "Apply the wrapper where the function is called, or as a decorator where it is defined."))

; A bound method is saved as its object and its function's name.
((call) @origin
 (#calls? @origin "types.MethodType" "types.FunctionType.__get__")
 (#is-kind? @origin "unfindable-method")
 (#set! breaks "pickle send")
 (#set! what "a function bound as a method under another name")
 (#set! message "so the model can be saved whole but not loaded again")
 (#set! raises "AttributeError: '...' object has no attribute '...'")
 (#set! help "Use `functools.partial(function, layer)`, with a function at the top of the file."))

((attribute) @origin
 (#is-kind? @origin "unfindable-method")
 (#set! breaks "pickle send")
 (#set! what "the method `{}`, which its object does not have under that name")
 (#set! message "so the model can be saved whole but not loaded again")
 (#set! raises "AttributeError: '...' object has no attribute '{}'")
 (#set! help "Start a private method's name with one underscore, not two. In a decorator, use `functools.wraps`."))

((attribute) @origin
 (#is-kind? @origin "parameter-method")
 (#set! breaks "alias")
 (#set! what "a built-in method of a parameter")
 (#set! raises "")
 (#set! help "Store a method of the model that reads the parameter when it is called."))

((call) @origin
 (#calls? @origin
  "torch.optim.swa_utils.get_ema_multi_avg_fn" "torch.optim.swa_utils.get_ema_avg_fn"
  "torch.optim.swa_utils.get_swa_multi_avg_fn" "torch.optim.swa_utils.get_swa_avg_fn")
 (#set! breaks "pickle send")
 (#set! what "a local function of PyTorch's")
 (#set! raises "AttributeError: Can't get local object '...'")
 (#set! help "Save the averaged model's `state_dict()`."))

((call) @origin
 (#calls? @origin "sympy.lambdify" "sympy.utilities.lambdify.lambdify")
 (#set! breaks "pickle send")
 (#set! what "a function that SymPy generates")
 (#set! raises "PicklingError: Can't pickle <function _lambdifygenerated ...>")
 (#set! help "Store the expression, and make the function again in `__setstate__`."))

((call) @origin
 (#calls? @origin "torch.profiler.schedule" "torch.profiler.tensorboard_trace_handler")
 (#set! breaks "pickle send")
 (#set! what "a local function of PyTorch's")
 (#set! raises "AttributeError: Can't get local object '...'")
 (#set! help "Store the settings, and call `{}` where the profiler is made."))
