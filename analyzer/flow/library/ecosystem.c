// The libraries around PyTorch, for projects that use them without holding their source.

#include "flow/library/behaviours.h"

enum {
  NETWORK = TRAIT_MODEL | TRAIT_WEIGHTS | TRAIT_PARTS,
  CLASSES = TRAIT_CLASSES_ONLY,
};

bool has_affix(Name name, const char *affixes, bool is_suffix) {
  for (Name affix; next_word(&affixes, &affix);) {
    if (affix.length > name.length) continue;
    const char *start = is_suffix ? name.data + name.length - affix.length : name.data;
    if (memcmp(start, affix.data, affix.length) == 0) return true;
  }
  return false;
}

static const LibraryEntry network_row = {"a network", makes_object, NETWORK, .stands_in = true};

// Beside their networks these packages have constants, settings and enums of weights.
static const LibraryEntry *vision_row(const Symbol *symbol) {
  Name name = name_last_part(symbol->name);
  bool is_other =
      has_affix(name, "Weights WeightsEnum Cfg Config Outputs Info Hooks Format Type", true) ||
      name_contains(name, "_") || name_ends_with(symbol->parent->name, "Weights");
  return is_other ? NULL : &network_row;
}

// The functions of torchvision.models, such as resnet50, build networks too.
static const LibraryEntry *torchvision_row(const Symbol *symbol) {
  Name name = name_last_part(symbol->name);
  bool is_other = has_affix(name, "get_weight get_model_ list_", false) ||
                  has_affix(name, "Weights WeightsEnum Outputs", true);
  return is_other ? NULL : &network_row;
}

// data, slices = self.collate(graphs)
static const Value *collates_graphs(Evaluator *ev, const Call *call) {
  const Symbol *graph = library_symbol(ev->library, name_of("torch_geometric.data.Data"));
  return tuple_of(ev, call_value(ev, &graph->value, &(Call){call->site}), UNKNOWN);
}

const LibraryEntry ecosystem_entries[] = {
    // Base classes of models.
    {"diffusers.{ModelMixin models.modeling_utils.ModelMixin} "
     "mmengine.model.{BaseModule BaseModel} mmcv.runner.BaseModule torchmetrics.Metric "
     "torch_geometric.nn.{MessagePassing conv.MessagePassing} gpytorch.Module",
     makes_object, TRAIT_MODEL, .stands_in = true},

    {"einops.layers.torch.{Rearrange Reduce}", makes_object, TRAIT_MODEL},

    // Finished networks.
    {"timm.{create_model models.create_model} torch.hub.load", makes_object, NETWORK,
     .stands_in = true},
    {"torch_geometric.nn.*", makes_object, NETWORK | CLASSES, .stands_in = true},
    {"torchvision.{models models.detection models.segmentation models.video}.*",
     .row_for = torchvision_row},
    {"torchvision.models.** timm.{models layers}.**", .traits = CLASSES, .row_for = vision_row},

    // Holders of callables and datasets.
    {"torchvision.transforms.{Compose v2.Compose RandomApply RandomChoice}", makes_object,
     TRAIT_KEEPS | TRAIT_TRANSFORM, .detail = "transforms"},
    {"torchvision.transforms.{Lambda v2.Lambda}", makes_object, TRAIT_KEEPS | TRAIT_TRANSFORM,
     .detail = "lambd"},
    {"albumentations.{Compose OneOf Lambda} monai.transforms.{Compose Lambda Lambdad} "
     "torchio.{Compose Lambda} torch_geometric.transforms.Compose",
     makes_object, TRAIT_KEEPS | TRAIT_TRANSFORM, .stands_in = true},
    {"monai.data.Dataset", makes_object, TRAIT_DATASET | TRAIT_KEEPS, .detail = "data transform",
     .stands_in = true},
    {"torchvision.datasets.*", makes_object, TRAIT_DATASET | TRAIT_KEEPS | CLASSES},

    {"torch_geometric.data.InMemoryDataset.collate", collates_graphs, TRAIT_METHOD,
     .stands_in = true},

    {"sklearn.{preprocessing.StandardScaler preprocessing.MinMaxScaler preprocessing.LabelEncoder "
     "preprocessing.OneHotEncoder decomposition.PCA cluster.KMeans}.fit",
     returns_receiver, TRAIT_METHOD},
    {0},
};
