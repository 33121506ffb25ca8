// Facts about names themselves: which are other spellings, which are modules, and which are new.

#include "flow/library/library.h"
#include "flow/library/probed.h"

const LibraryAlias library_aliases[] = {
    {"builtins", ""},
    {"io.open codecs.open", "open"},
    {"torch.nn.{modules parameter parallel}", "torch.nn"},
    {"torch.nn.{module conv linear container activation batchnorm instancenorm normalization loss "
     "pooling dropout rnn sparse transformer padding upsampling flatten distributed data_parallel}",
     "torch.nn"},
    {"torch.ao.quantization.{quantize_jit fuser_method_mappings qconfig}", "torch.ao.quantization"},
    {"torch.quantization", "torch.ao.quantization"},
    {"torch.utils.data.{dataset dataloader sampler distributed}", "torch.utils.data"},
    {"torch.autograd.grad_mode", "torch"},
    {"torch.float", "torch.float32"},
    {"torch.double", "torch.float64"},
    {"torch.half", "torch.float16"},
    {"torch.autograd.no_grad", "torch.no_grad"},
    {"torch.serialization.save", "torch.save"},
    {"torch.serialization.load", "torch.load"},
    {"torch.random.manual_seed", "torch.manual_seed"},
    {"torch._C.Generator", "torch.Generator"},
    {"torch.nn.utils.weight_norm.weight_norm", "torch.nn.utils.weight_norm"},
    {"torch.nn.utils.weight_norm.remove_weight_norm", "torch.nn.utils.remove_weight_norm"},
    {"torch.nn.utils.spectral_norm.spectral_norm", "torch.nn.utils.spectral_norm"},
    {"torch.nn.utils.spectral_norm.remove_spectral_norm", "torch.nn.utils.remove_spectral_norm"},
    {"torch.distributions.{normal categorical multivariate_normal bernoulli beta uniform "
     "independent "
     "transformed_distribution}",
     "torch.distributions"},
    {"torch.multiprocessing", "multiprocessing"},
    {"multiprocessing.spawn.spawn", "multiprocessing.spawn"},
    {"multiprocessing.pool.Pool", "multiprocessing.Pool"},
    {"concurrent.futures.{thread process}", "concurrent.futures"},
    {"torch.nn.utils.fusion", "torch.nn.utils"},
    {"_pickle cPickle", "pickle"},
    {"pathlib.{PurePath PosixPath PurePosixPath}", "pathlib.Path"},
    {"posixpath", "os.path"},
    {"inspect.{_empty Signature.empty}", "inspect.Parameter.empty"},
    {"typing_extensions", "typing"},
    {"pytorch_lightning lightning.pytorch", "lightning"},
    {"lightning.{core module lightning datamodule trainer}", "lightning"},
    {"lightning.callbacks.{model_checkpoint stochastic_weight_avg weight_averaging}",
     "lightning.callbacks"},
    {"lightning.fabric lightning_fabric", "lightning"},
    {"lightning.strategies.ddp", "lightning.strategies"},
    {"transformers.{modeling_utils modeling_layers}", "transformers"},
    {"omegaconf.{omegaconf dictconfig listconfig}", "omegaconf"},
    {"mmengine.{config registry}", "mmengine"},
    {"{fvcore.common.config detectron2.config}.CfgNode", "yacs.config.CfgNode"},
    {"detectron2.utils.registry", "fvcore.common.registry"},
    {"ml_collections.config_dict", "ml_collections"},
    {"hydra.experimental", "hydra"},
    {"timm.utils.model_ema", "timm.utils"},
    {"timm.utils.model.reparameterize_model", "timm.utils.reparameterize_model"},
    {"timm.models.layers", "timm.layers"},
    {"torch.utils.tensorboard.writer", "torch.utils.tensorboard"},
    {"tensorboardX.writer", "tensorboardX"},
    {"lmdb.open", "lmdb.Environment"},
    {0},
};

const char library_never_read[] =
    "torch numpy lightning typing huggingface_hub safetensors tokenizers packaging requests tqdm "
    "yaml hydra omegaconf";

const LibraryErrands library_errands[] = {
    {"transformers", "from_pretrained save_pretrained generate init_weights from_model_config "
                     "_check_and_adjust_attn_implementation replace_list_option_in_docstrings "
                     "auto_docstring auto_class_docstring"},
    {"diffusers", "from_pretrained save_pretrained from_single_file"},
    {"timm", "load_pretrained load_checkpoint init_weights efficientnet_init_weights"},
    {0},
};

const char *const library_modules[] = {
    "torch torch.{amp ao autograd backends cuda distributed distributions fft func futures fx hub "
    "jit "
    "linalg mps nested nn onnx optim profiler random serialization sparse special testing utils "
    "version xpu ao.quantization cuda.amp nn.functional nn.init nn.utils nn.utils.prune "
    "nn.utils.rnn "
    "nn.utils.parametrize nn.utils.parametrizations optim.lr_scheduler optim.swa_utils utils.data "
    "utils.checkpoint utils.tensorboard backends.cudnn backends.cuda backends.mps}",
    "numpy numpy.{random linalg fft ma polynomial testing}",
    "scipy scipy.{signal stats special linalg ndimage sparse optimize interpolate fft spatial io}",
    "torchvision torchvision.{models transforms transforms.functional transforms.v2 "
    "transforms.v2.functional ops datasets utils io}",
    "torchaudio torchaudio.{transforms functional models compliance.kaldi}",
    SUBMODULES,
    "os.path collections.abc",
    "PIL.{Image ImageOps ImageFilter ImageDraw ImageEnhance ImageFont ImageChops} "
    "matplotlib.{pyplot cm colors} lxml.etree skimage.{color io transform filters measure} "
    "sklearn.{metrics preprocessing cluster}",
    NULL,
};

const LibraryFeature library_features[] = {
    {"torch.compile", TORCH_VERSION(2, 0)},
    {"torch.nn.Module.__getstate__", TORCH_VERSION(2, 1)},
    {"torch.func", TORCH_VERSION(2, 0)},
    {"torch.nn.functional.scaled_dot_product_attention", TORCH_VERSION(2, 0)},
    {"torch.nn.utils.parametrizations.weight_norm", TORCH_VERSION(2, 1)},
    {"torch.serialization.add_safe_globals", TORCH_VERSION(2, 4)},
    {0},
};
