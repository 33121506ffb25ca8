; Weights belong in `__init__`. These patterns word what the run of `forward` shows.

((call) @origin
 (#set! check "fresh-weights")
 (#set! breaks "restore")
 (#set! what "a new `{}` layer")
 (#set! message "so its weights are random each time, and are neither trained nor saved")
 (#set! help "Make the layer in `__init__`. If its size depends on the input, use a lazy one such as `nn.LazyLinear`."))

((call) @origin
 (#set! check "late-weights")
 (#set! breaks "restore")
 (#set! what "weights that only `forward` makes")
 (#set! message "so a fresh model cannot load them, and an optimizer made before does not train them")
 (#set! raises "RuntimeError: Error(s) in loading state_dict for ...: Unexpected key(s) in state_dict")
 (#set! help "Make them in `__init__`, use a lazy layer such as `nn.LazyLinear`, or run the model once in `__init__`."))

((call) @origin
 (#set! check "late-weights")
 (#set! breaks "restore")
 (#set! what "a persistent buffer that only `forward` fills")
 (#set! message "so a fresh model cannot load the state dict")
 (#set! raises "RuntimeError: Error(s) in loading state_dict for ...: Unexpected key(s) in state_dict")
 (#set! help "Register a cache with `persistent=False`. Give anything else its full size in `__init__`."))
