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

; A wrapper takes its function's name, and pickle then finds the function and not the wrapper.
((call) @origin
 (#calls? @origin
  "functools.lru_cache" "functools.lru_cache.__call__" "functools.cache" "torch.no_grad.__call__"
  "torch.inference_mode.__call__" "torch.compile" "torch.compile.__call__" "torch.vmap"
  "torch.func.vmap" "torch.func.grad")
 (#is-kind? @origin "function")
 (#set! breaks "pickle send")
 (#set! check "alias")
 (#set! what "a wrapper around a function")
 (#set! raises "PicklingError: Can't pickle <function>: it's not the same object as the function")
 (#set! help "Apply the wrapper as a decorator, where the function or method is defined."))

; A bound method is saved as its object and its function's name.
((call) @origin
 (#calls? @origin "types.MethodType" "types.FunctionType.__get__")
 (#is-kind? @origin "unfindable-method")
 (#set! breaks "pickle send")
 (#set! what "a function bound as a method under another name")
 (#set! message "so the model can be saved whole but not loaded again")
 (#set! raises "AttributeError, on loading: the object has no attribute of the function's name")
 (#set! help "Use `functools.partial(function, layer)`, with a function at the top of the file."))

((attribute) @origin
 (#is-kind? @origin "unfindable-method")
 (#set! breaks "pickle send")
 (#set! what "the private method `{}`")
 (#set! message "so the model can be saved whole but not loaded again")
 (#set! raises "AttributeError, on loading: the object has no attribute '{}'")
 (#set! help "Start the method's name with one underscore, not two."))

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
 (#set! raises "AttributeError: Can't get local object")
 (#set! help "Save the averaged model's `state_dict()`."))
