; A safetensors file holds one flat dictionary of tensors, and metadata that is all text.

((call) @origin
 (#set! check "no-tensor")
 (#set! breaks "save")
 (#set! what "{}, where safetensors takes only tensors")
 (#set! raises "ValueError: Key ... is invalid, expected torch.Tensor but received")
 (#set! also-raises "ValueError: Expected a dict of [str, torch.Tensor]")
 (#set! help "Save one flat dictionary of tensors, and put the rest in `metadata` as text or in a file of its own."))

((call) @origin
 (#set! check "no-text")
 (#set! breaks "save")
 (#set! what "{}, where safetensors takes only text")
 (#set! raises "TypeError: argument 'metadata': ... object is not an instance of 'str'")
 (#set! help "Convert it with `str(...)` or `json.dumps(...)`."))
