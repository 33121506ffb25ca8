; DataParallel, DistributedDataParallel and AveragedModel pass on only the call.

((attribute) @origin
 (#set! check "wrapper-read")
 (#set! breaks "wrap")
 (#set! what "the wrapper has no `{}`")
 (#set! raises "AttributeError: '...' object has no attribute '{}'")
 (#set! also-raises "AttributeError: 'DataParallel' object has no attribute | AttributeError: 'DistributedDataParallel' object has no attribute | AttributeError: 'AveragedModel' object has no attribute")
 (#set! help "Read it from `.module`, or keep the bare model under a second name before you wrap it."))

((subscript) @origin
 (#set! check "wrapper-item")
 (#set! breaks "wrap")
 (#set! what "the wrapper has no items")
 (#set! raises "TypeError: '...Parallel' object is not subscriptable")
 (#set! help "Index `.module`, or keep the bare model under a second name before you wrap it."))
