; A weak reference does not pickle, and a deep copy of one still points at the original.

((call) @origin
 (#calls? @origin "weakref.ref")
 (#set! check "alias")
 (#set! breaks "pickle send")
 (#set! what "a weak reference")
 (#set! raises "TypeError: cannot pickle 'weakref.ReferenceType' object")
 (#set! help "Pass the object as an argument where it is needed, or keep a normal reference."))

((call) @origin
 (#calls? @origin "weakref.WeakMethod")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a weak reference to a method")
 (#set! raises "TypeError: cannot pickle 'WeakMethod' object")
 (#set! help "Store the method itself."))

((call) @origin
 (#calls? @origin "weakref.WeakSet" "weakref.WeakKeyDictionary" "weakref.WeakValueDictionary")
 (#set! breaks "pickle send")
 (#set! what "a `{}`")
 (#set! raises "AttributeError: Can't get local object '...<locals>...remove'")
 (#set! help "Use a plain set or dict, or leave the attribute out in `__getstate__`."))
