; A state dict holds parameters and persistent buffers. Any other tensor is made again by the
; constructor, which matters if it comes out differently.

((call) @origin
 (#calls? @origin
  "torch.rand" "torch.randn" "torch.randint" "torch.randperm" "torch.normal" "torch.bernoulli"
  "torch.multinomial" "torch.poisson" "torch.rand_like" "torch.randn_like" "torch.randint_like"
  "torch.Tensor.normal_" "torch.Tensor.uniform_" "torch.Tensor.bernoulli_" "torch.Tensor.random_"
  "torch.Tensor.exponential_" "torch.Tensor.bernoulli" "torch.Tensor.multinomial"
  "torch.nn.init.normal_" "torch.nn.init.uniform_" "torch.nn.init.trunc_normal_"
  "torch.nn.init.xavier_normal_" "torch.nn.init.xavier_uniform_" "torch.nn.init.kaiming_normal_"
  "torch.nn.init.kaiming_uniform_" "torch.nn.init.orthogonal_" "torch.nn.init.sparse_"
  "torch.distributions.Distribution.sample"
  "numpy.random.rand" "numpy.random.randn" "numpy.random.random" "numpy.random.randint"
  "numpy.random.normal" "numpy.random.uniform" "numpy.random.standard_normal" "numpy.random.choice"
  "numpy.random.permutation" "numpy.random.shuffle" "numpy.random.binomial"
  "random.sample" "random.shuffle")
 (#set! unless "generator")
 (#set! check "random")
 (#set! breaks "restore")
 (#set! what "random values that the state dict lacks")
 (#set! message "so a loaded model silently computes with others")
 (#set! help "Keep them in a persistent buffer, with `self.register_buffer(name, tensor)`. Older checkpoints lack the key, and their values are lost."))

((call) @origin
 (#calls? @origin "numpy.random.default_rng" "numpy.random.RandomState")
 (#set! check "random")
 (#set! breaks "restore")
 (#set! what "random values that the state dict lacks")
 (#set! message "so a loaded model silently computes with others"))

((call) @origin
 (#calls? @origin
  "torch.mean" "torch.std" "torch.var" "torch.min" "torch.max" "torch.amin" "torch.amax"
  "torch.median" "torch.quantile" "torch.cov" "torch.svd" "torch.linalg.svd" "torch.pca_lowrank"
  "torch.Tensor.mean" "torch.Tensor.std" "torch.Tensor.var" "torch.Tensor.min" "torch.Tensor.max"
  "torch.Tensor.amin" "torch.Tensor.amax" "torch.Tensor.median" "torch.Tensor.quantile")
 (#set! check "statistic")
 (#set! breaks "restore")
 (#set! what "a statistic of the data that the state dict lacks")
 (#set! message "so a loaded model silently goes without it")
 (#set! help "Register it in `__init__` with `self.register_buffer(name, tensor)`. Assigning a tensor to that name keeps it a buffer."))

; After these, the same draws come again.
((call) @cure
 (#calls? @cure
  "torch.manual_seed" "numpy.random.seed" "random.seed" "lightning.seed_everything"
  "transformers.set_seed" "accelerate.utils.set_seed")
 (#set! check "seed"))
