; An attribute of a wrapper is not one of its model.

((attribute) @origin
 (#set! check "wrapper-write")
 (#set! breaks "wrap")
 (#set! what "sets `{}` on the wrapper")
 (#set! help "Set it on `.module`, or before you wrap the model."))
