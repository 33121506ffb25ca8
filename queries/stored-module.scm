; A module, however it is reached. Syntax cannot tell one from a class, so the value is asked.

((import_statement) @origin
 (#is-kind? @origin "module")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the module `{}`")
 (#set! raises "TypeError: cannot pickle 'module' object")
 (#set! help "Store the values that are needed, not the module. Or use the module directly where it is needed."))

((import_from_statement) @origin
 (#is-kind? @origin "module")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the module `{}`"))

((attribute) @origin
 (#is-kind? @origin "module")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the module `{}`"))

((call) @origin
 (#calls? @origin
  "importlib.import_module" "importlib.util.module_from_spec" "importlib.reload" "__import__"
  "types.ModuleType" "imp.load_source")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a module"))
