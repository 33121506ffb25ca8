#include "flow/library/frameworks.h"

#define TRAINING_HOOKS                                                                             \
  "training_step setup configure_model configure_optimizers on_fit_start on_train_start "          \
  "on_train_epoch_start on_train_batch_start on_train_batch_end"

// Lightning's, and the last two those of transformers' and mmengine's trainers.
#define EVALUATION_HOOKS                                                                           \
  "validation_step validation_step_end validation_epoch_end on_validation_start "                  \
  "on_validation_end on_validation_epoch_start on_validation_epoch_end on_validation_batch_start " \
  "on_validation_batch_end on_validation_model_eval on_validation_model_train "                    \
  "test_step test_step_end test_epoch_end on_test_start on_test_end on_test_epoch_start "          \
  "on_test_epoch_end on_test_batch_start on_test_batch_end on_test_model_eval "                    \
  "on_test_model_train predict_step on_predict_start on_predict_end on_predict_epoch_start "       \
  "on_predict_epoch_end on_predict_batch_start on_predict_batch_end on_predict_model_eval "        \
  "prediction_step val_step"

bool is_training_hook(Name method) { return name_in_list(method, TRAINING_HOOKS); }

bool is_evaluation_hook(Name method) { return name_in_list(method, EVALUATION_HOOKS); }

const char *stage_of_loader(Name method) {
  if (name_in_list(method, "train_dataloader val_dataloader")) return "fit";
  if (name_is(method, "test_dataloader")) return "test";
  return name_is(method, "predict_dataloader") ? "predict" : NULL;
}

// A base is known by its package and its own name, as packages export one class in many places.
static const struct {
  const char *package, *bases;
  Duty duty;
} duties[] = {
    {"torch",
     "Sampler BatchSampler DistributedSampler RandomSampler SequentialSampler "
     "WeightedRandomSampler SubsetRandomSampler",
     DUTY_PROCESSES},
    {"lightning", "Callback LightningDataModule", DUTY_PROCESSES},
    {"torchvision",
     "Compose Lambda RandomApply RandomChoice VisionDataset ImageFolder DatasetFolder",
     DUTY_WORKERS},
    {"albumentations", "BasicTransform ImageOnlyTransform DualTransform Compose", DUTY_WORKERS},
    {"monai", "Transform MapTransform RandomizableTransform Compose Dataset", DUTY_WORKERS},
    {"torch_geometric", "BaseTransform Dataset InMemoryDataset", DUTY_WORKERS},
    {"mmcv", "BaseTransform", DUTY_WORKERS},
    {"torchio", "Transform", DUTY_WORKERS},
    {"transformers", "DataCollatorMixin", DUTY_WORKERS},
    {"sklearn", "BaseEstimator", DUTY_ESTIMATOR},
    {"skorch", "Callback NeuralNet NeuralNetClassifier NeuralNetRegressor", DUTY_ESTIMATOR},
};

static Duty duty_of_base(const Symbol *base) {
  const Symbol *package = base;
  while (package->parent && package->parent->parent) package = package->parent;
  for (size_t i = 0; i < COUNT_OF(duties); i++)
    if (name_is(package->name, duties[i].package) &&
        name_in_list(name_last_part(base->name), duties[i].bases))
      return duties[i].duty;
  return DUTY_NONE;
}

static bool has_method(Evaluator *ev, const Class *class, const char *name) {
  return class_member(ev, class, name_of(name), NULL)->kind == VALUE_FUNCTION;
}

Duty duty_of(Evaluator *ev, const Class *class) {
  if (class->traits & TRAIT_DATASET) return DUTY_WORKERS;
  array_each (ancestor, &class->ancestors) {
    Duty duty = (*ancestor)->kind == VALUE_LIBRARY ? duty_of_base((*ancestor)->symbol) : DUTY_NONE;
    if (duty) return duty;
  }
  // Other classes use these two names as well, but without the argument that scikit-learn passes.
  const Value *getter = class_member(ev, class, name_of("get_params"), NULL);
  const FunctionSyntax *syntax =
      getter->kind == VALUE_FUNCTION ? function_syntax(ev, getter->function) : NULL;
  bool is_estimator = syntax && syntax->parameters.count > 1 &&
                      name_is(syntax->parameters.items[1].name, "deep") &&
                      has_method(ev, class, "set_params");
  return is_estimator ? DUTY_ESTIMATOR : DUTY_NONE;
}
