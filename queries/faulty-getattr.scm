; Copying and unpickling ask an object for special methods, and __getattr__ gets the question.

((function_definition) @origin
 (#set! check "endless-getattr")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an object of the class `{}`, whose `__getattr__` calls itself on the empty object that a copy starts from")
 (#set! raises "RecursionError: maximum recursion depth exceeded")
 (#set! help "Begin `__getattr__` with `if name.startswith(\"__\"): raise AttributeError(name)`."))

((function_definition) @origin
 (#set! check "key-error-getattr")
 (#set! breaks "deepcopy")
 (#set! what "an object of the class `{}`, whose `__getattr__` raises `KeyError` for a missing name")
 (#set! raises "KeyError: '__deepcopy__'")
 (#set! help "Catch the `KeyError` in `__getattr__`, and raise `AttributeError`."))

((assignment) @origin
 (#set! check "key-error-getattr")
 (#set! breaks "deepcopy")
 (#set! what "an object of the class `{}`, whose `__getattr__` raises `KeyError` for a missing name")
 (#set! raises "KeyError: '__deepcopy__'")
 (#set! help "Write a `__getattr__` that catches the `KeyError`, and raises `AttributeError`."))

; An object with attributes of its own is asked for __setstate__ when it is loaded.
((function_definition) @origin
 (#set! check "key-error-setstate")
 (#set! breaks "pickle send")
 (#set! what "an object of the class `{}`, whose `__getattr__` raises `KeyError` for a missing name")
 (#set! raises "KeyError: '__setstate__'")
 (#set! help "Catch the `KeyError` in `__getattr__`, and raise `AttributeError`."))

((assignment) @origin
 (#set! check "key-error-setstate")
 (#set! breaks "pickle send")
 (#set! what "an object of the class `{}`, whose `__getattr__` raises `KeyError` for a missing name")
 (#set! raises "KeyError: '__setstate__'")
 (#set! help "Write a `__getattr__` that catches the `KeyError`, and raises `AttributeError`."))

; Up to Python 3.10 pickle asks for __getstate__ in the same way.
((function_definition) @origin
 (#set! check "key-error-getattr")
 (#set! python "<3.11")
 (#set! breaks "pickle send")
 (#set! what "an object of the class `{}`, whose `__getattr__` raises `KeyError` for a missing name")
 (#set! raises "KeyError: '__getstate__'")
 (#set! help "Catch the `KeyError` in `__getattr__`, and raise `AttributeError`."))

((assignment) @origin
 (#set! check "key-error-getattr")
 (#set! python "<3.11")
 (#set! breaks "pickle send")
 (#set! what "an object of the class `{}`, whose `__getattr__` raises `KeyError` for a missing name")
 (#set! raises "KeyError: '__getstate__'")
 (#set! help "Write a `__getattr__` that catches the `KeyError`, and raises `AttributeError`."))
