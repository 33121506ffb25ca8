// What a program asks about its machine and its data. Every answer is right somewhere, and the
// same question gets the same answer each time.

#include "flow/library/behaviours.h"

#define LAUNCHER_VARIABLES "RANK LOCAL_RANK NODE_RANK WORLD_SIZE SLURM_PROCID SLURM_LOCALID"

static const Value *answer_from(Evaluator *ev, const Call *call, DoubtKind kind) {
  Value *answer = value_copy(ev->arena, decided_by(ev->arena, kind, NULL));
  answer->claim = claim_about(kind, id_of(call->symbol), 0);
  return answer;
}

static const Value *asks_hardware(Evaluator *ev, const Call *call) {
  return answer_from(ev, call, DOUBT_HARDWARE);
}

static const Value *asks_platform(Evaluator *ev, const Call *call) {
  return answer_from(ev, call, DOUBT_PLATFORM);
}

static const Value *asks_rank(Evaluator *ev, const Call *call) {
  return answer_from(ev, call, DOUBT_RANK);
}

// x.shape[1], loss.item(). What a model is built with, and the size of a weight, are no data.
static const Value *asks_data(Evaluator *ev, const Call *call) {
  const Value *tensor = call->receiver;
  const Function *function = ev->frame->function;
  bool is_building = !ev->mode.is_built || (function && name_is(function->name, "__init__"));
  bool is_data = !is_building && tensor->kind == VALUE_TENSOR && !tensor->tensor.weight;
  return decided_by(ev->arena, is_data ? DOUBT_DATA : DOUBT_UNKNOWN, NULL);
}

// if random.random() < self.rate
static const Value *draws_lots(Evaluator *ev, const Call *call) {
  (void)call;
  return decided_by(ev->arena, ev->mode.is_built ? DOUBT_DATA : DOUBT_UNKNOWN, NULL);
}

// A package's switches are as it sets them, and so is a project's choice of a name. Its numbers are
// mostly those of a launcher.
static const Value *reads_variable(Evaluator *ev, const Call *call) {
  const Value *name = first_argument(call);
  if (name->kind == VALUE_STRING && name_in_list(name->text, LAUNCHER_VARIABLES)) {
    Value *answer = value_copy(ev->arena, decided_by(ev->arena, DOUBT_RANK, NULL));
    answer->claim = token_of(name);
    return answer;
  }
  const Value *usual = argument_or(call, 1, "default", NONE);
  bool is_name = usual->kind == VALUE_STRING && usual->text.length &&
                 !strchr("-0123456789", *usual->text.data);
  return is_in_package(ev) || is_name ? usually(ev->arena, usual) : UNKNOWN;
}

const LibraryEntry machine_entries[] = {
    {"torch.Tensor.{size item dim ndimension numel}", asks_data, TRAIT_METHOD},
    {"torch.Tensor.{shape ndim}", asks_data, TRAIT_METHOD | TRAIT_VARIABLE},
    {"random.random", draws_lots},
    {"torch.{cuda xpu mps accelerator}.{is_available device_count} "
     "torch.cuda.{is_bf16_supported get_device_capability get_device_name} "
     "torch.backends.{mps cudnn mkldnn}.is_available os.cpu_count multiprocessing.cpu_count",
     asks_hardware},
    {"platform.{system machine platform} multiprocessing.get_start_method", asks_platform},
    {"sys.platform os.name", asks_platform, TRAIT_VARIABLE},
    {"torch.distributed.{get_rank get_world_size is_initialized}", asks_rank},
    {"os.{getenv environ.get}", reads_variable},
    {0},
};
