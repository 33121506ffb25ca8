; A checkpoint fills only what has a key. These patterns word what is left of a model that was built
; without memory.

((call) @origin
 (#set! check "left-empty")
 (#set! breaks "restore")
 (#set! what "a buffer that `to_empty` wipes and no checkpoint fills")
 (#set! message "so the loaded model silently computes with raw memory")
 (#set! help "Compute it again after `to_empty`, or make the buffer persistent."))

((call) @origin
 (#set! check "left-empty")
 (#set! breaks "restore")
 (#set! what "a tensor that is made on the meta device and that no checkpoint fills")
 (#set! message "so the loaded model cannot run")
 (#set! raises "RuntimeError: Tensor on device meta is not on the expected device")
 (#set! also-raises "NotImplementedError: Cannot copy out of meta tensor; no data!")
 (#set! help "Compute it again after loading, or make it with `device=\"cpu\"`."))

((call) @origin
 (#set! check "left-empty")
 (#set! breaks "restore")
 (#set! what "a tensor that `from_pretrained` leaves without values from transformers 5 on")
 (#set! message "so the loaded model is not the one that was saved")
 (#set! help "Make it a buffer and fill it in `_init_weights`, or make the buffer persistent."))

((call) @origin
 (#set! check "never-loaded")
 (#set! breaks "restore")
 (#set! what "a load into the meta device")
 (#set! message "The model is still on the meta device, so `load_state_dict` loads nothing")
 (#set! help "Pass `assign=True`, or call `to_empty(device=...)` before loading."))
