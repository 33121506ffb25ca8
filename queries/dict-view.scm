; These are the methods of OrderedDict, ModuleDict and a state dict too.

((call) @origin
 (#calls? @origin "dict.keys")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a view of a dict's keys")
 (#set! raises "TypeError: cannot pickle 'dict_keys' object")
 (#set! help "Collect its items with `list(...)`."))

((call) @origin
 (#calls? @origin "dict.values")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a view of a dict's values")
 (#set! raises "TypeError: cannot pickle 'dict_values' object"))

((call) @origin
 (#calls? @origin "dict.items")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a view of a dict's items")
 (#set! raises "TypeError: cannot pickle 'dict_items' object"))
