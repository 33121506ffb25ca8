; safetensors writes each piece of memory under one key.

((call) @origin
 (#set! check "tied")
 (#set! breaks "save")
 (#set! what "a weight that also has another key")
 (#set! raises "RuntimeError: Some tensors share memory, this will lead to duplicate memory on disk")
 (#set! help "Use `save_model` and `load_model` of `safetensors.torch`, or save a `.clone()` of each tensor."))

((call) @origin
 (#set! check "tied")
 (#set! breaks "save")
 (#set! what "a layer that is also registered under another name"))

((call) @origin
 (#set! check "undeclared-tie")
 (#set! breaks "save")
 (#set! what "a tied weight that the class does not declare")
 (#set! raises "RuntimeError: The weights trying to be saved contained shared tensors")
 (#set! help "Declare the tie, as in `_tied_weights_keys = {\"head.weight\": \"embed.weight\"}`."))

((call) @origin
 (#set! check "undeclared-tie")
 (#set! breaks "save")
 (#set! what "a layer that is also registered under another name")
 (#set! raises "RuntimeError: The weights trying to be saved contained shared tensors")
 (#set! help "Register the layer once, or declare its weights in `_tied_weights_keys`."))
