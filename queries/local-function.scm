; pickle saves a function as its name, and these have none that can be imported.

((lambda) @origin
 (#is-kind? @origin "local-function")
 (#set! breaks "pickle send")
 (#set! check "alias")
 (#set! what "a lambda")
 (#set! raises "AttributeError: Can't get local object '...<locals>.<lambda>'")
 (#set! help "Use a function at the top of the file, a method, or `functools.partial` of either."))

((lambda) @origin
 (#set! breaks "pickle send")
 (#set! what "a lambda")
 (#set! raises "PicklingError: Can't pickle <function ...>: attribute lookup ...<lambda> on ... failed"))

((function_definition) @origin
 (#is-kind? @origin "local-function")
 (#set! breaks "pickle send")
 (#set! check "alias")
 (#set! what "the local function `{}`")
 (#set! raises "AttributeError: Can't get local object '...<locals>.{}'"))
