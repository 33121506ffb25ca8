; Python's own generators, which hold a running frame.

((generator_expression) @origin
 (#set! breaks "deepcopy pickle send")
 (#set! what "a generator")
 (#set! raises "TypeError: cannot pickle 'generator' object")
 (#set! help "Collect its items with `list(...)`, or make the generator where it is used."))

; A generator function of the project's, or a method such as parameters().
((call) @origin
 (#is-kind? @origin "generator")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a generator"))

((call) @origin
 (#calls? @origin "os.walk" "os.fwalk" "glob.iglob" "pathlib.Path.glob" "pathlib.Path.rglob")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the generator that `{}` returns"))
