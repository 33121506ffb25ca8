// The libraries around PyTorch, for projects that use them without holding their source.

#include "flow/library/behaviours.h"

enum {
  NETWORK = TRAIT_MODEL | TRAIT_WEIGHTS | TRAIT_PARTS,
  CLASSES = TRAIT_CLASSES_ONLY,
};

const LibraryEntry ecosystem_entries[] = {
    // Base classes of models.
    {"lightning.LightningModule", makes_object, TRAIT_MODEL | TRAIT_LIGHTNING},
    {"transformers.{PreTrainedModel GradientCheckpointingLayer} diffusers.{ModelMixin "
     "models.modeling_utils.ModelMixin} "
     "mmengine.model.{BaseModule BaseModel} mmcv.runner.BaseModule torchmetrics.Metric "
     "torch_geometric.nn.{MessagePassing conv.MessagePassing} gpytorch.Module",
     makes_object, TRAIT_MODEL},

    // Finished networks.
    {"torchvision.models.* timm.{create_model models.create_model} torch.hub.load", makes_object,
     NETWORK},
    {"torchvision.models.** timm.{models layers}.** torch_geometric.nn.*", makes_object,
     NETWORK | CLASSES},

    // Holders of callables and datasets.
    {"torchvision.transforms.{Compose v2.Compose RandomApply RandomChoice}", makes_object,
     TRAIT_KEEPS, .detail = "transforms"},
    {"torchvision.transforms.{Lambda v2.Lambda}", makes_object, TRAIT_KEEPS, .detail = "lambd"},
    {"torchvision.datasets.*", makes_object, TRAIT_DATASET | TRAIT_KEEPS | CLASSES},

    // Arithmetic on NumPy's values gives NumPy's values.
    {"numpy.{array asarray zeros ones full empty eye arange linspace stack concatenate mean median "
     "std "
     "var sum max min amax amin average nanmean percentile sqrt exp log abs round float16 float32 "
     "float64 int32 int64} torch.Tensor.numpy",
     makes_object, TRAIT_ARRAY, .family = "numpy.ndarray"},
    {"numpy.ndarray.{mean sum max min std astype copy reshape flatten round}", returns_receiver,
     TRAIT_METHOD},
    {0},
};
