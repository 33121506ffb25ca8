; Only a wrapper has `module`.

((attribute) @origin
 (#set! check "needs-wrapper")
 (#set! breaks "wrap")
 (#set! what "a bare model has no `module`")
 (#set! raises "AttributeError: '...' object has no attribute 'module'")
 (#set! help "Write `getattr(model, \"module\", model)`, or keep the bare model under a second name."))
