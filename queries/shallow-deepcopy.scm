; A model's own __deepcopy__ is tried, to see whether its result shares all the weights.

((function_definition) @origin
 (#set! check "shallow-copy")
 (#set! breaks "alias")
 (#set! what "an object of the class `{}`, whose `__deepcopy__` copies no weights")
 (#set! help "Deep-copy the layers and parameters in `__deepcopy__`. To leave one attribute out, `__getstate__` is enough."))
