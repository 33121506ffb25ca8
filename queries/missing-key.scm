; A checkpoint has only the keys that were put into it.

((subscript) @origin
 (#set! check "missing-key")
 (#set! breaks "restore")
 (#set! what "`\"{}\"` is never saved")
 (#set! raises "KeyError: '{}'")
 (#set! help "Read the key that is saved, or save this one too."))
