; torch.manual_seed returns the default generator, which is easily stored by accident.

((call) @origin
 (#calls? @origin "torch.Generator" "torch.manual_seed")
 (#set! torch "<2.4")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `torch.Generator`")
 (#set! raises "TypeError: cannot pickle 'torch._C.Generator' object")
 (#set! help "Keep the seed, or the tensor that `get_state()` returns, and make the generator where it is used."))

((attribute) @origin
 (#resolves-to? @origin "torch.default_generator")
 (#set! torch "<2.4")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `torch.Generator`"))

((import_from_statement) @origin
 (#resolves-to? @origin "torch.default_generator")
 (#set! torch "<2.4")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `torch.Generator`"))

; From 2.4 it pickles, but a new process cannot rebuild it.
((call) @origin
 (#calls? @origin "torch.Generator" "torch.manual_seed")
 (#set! torch ">=2.4")
 (#set! breaks "send")
 (#set! what "a `torch.Generator`")
 (#set! raises ""))
