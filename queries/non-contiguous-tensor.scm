; safetensors writes memory as it lies. The first pattern also words a slice such as `w[:, :2]`.

((call) @origin
 (#calls? @origin
  "torch.t" "torch.transpose" "torch.permute" "torch.Tensor.t" "torch.Tensor.transpose"
  "torch.Tensor.permute" "torch.Tensor.swapaxes" "torch.Tensor.movedim")
 (#set! check "strided")
 (#set! breaks "save")
 (#set! what "a view that is not contiguous")
 (#set! raises "ValueError: You are trying to save a non contiguous tensor")
 (#set! help "Add `.contiguous()`. A `.clone()` keeps the order in memory."))

((attribute) @origin
 (#resolves-to? @origin "torch.Tensor.T" "torch.Tensor.mT")
 (#set! check "strided")
 (#set! breaks "save")
 (#set! what "a view that is not contiguous"))

((call) @origin
 (#set! check "channels-last")
 (#set! breaks "save")
 (#set! what "weights in the `channels_last` order, which are not contiguous")
 (#set! help "Save `{key: value.contiguous() for key, value in state.items()}`, or use `save_model`."))
