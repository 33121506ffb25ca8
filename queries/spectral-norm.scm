; The old spectral_norm leaves a computed weight behind in each forward pass.

((call) @origin
 (#calls? @origin "torch.nn.utils.spectral_norm")
 (#set! attribute "weight")
 (#set! named-by "1 name")
 (#set! check "after-forward")
 (#set! breaks "deepcopy send")
 (#set! what "a weight that `spectral_norm` computes in each forward pass")
 (#set! raises "RuntimeError: Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol")
 (#set! also-raises "RuntimeError: Cowardly refusing to serialize non-leaf tensor which requires_grad")
 (#set! help "Copy the model before its first forward pass, or load its `state_dict()` into a second model. `parametrizations.spectral_norm` can be deep-copied, but then `torch.save(model)` fails."))

((call) @cure
 (#calls? @cure "torch.nn.utils.remove_spectral_norm")
 (#set! attribute "weight")
 (#set! named-by "1 name"))
