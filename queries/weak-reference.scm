; A weak reference does not pickle, and a deep copy of one still points at the original.

((call) @origin
 (#calls? @origin "weakref.ref")
 (#set! breaks "pickle send")
 (#set! check "alias")
 (#set! what "a weak reference")
 (#set! raises "TypeError: cannot pickle 'weakref.ReferenceType' object")
 (#set! help "Pass the object as an argument where it is needed, or keep a normal reference."))
