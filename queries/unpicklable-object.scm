; Objects that neither copy nor pickle, although nothing about them suggests it.

((call) @origin
 (#calls? @origin "torch.finfo" "torch.iinfo" "random.SystemRandom" "ctypes.c_void_p")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: cannot pickle this object")
 (#set! help "Store the plain values that are needed, or make the object where it is used."))
