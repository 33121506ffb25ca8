// What a program asks about the machine that it runs on. Every answer is right somewhere, and the
// same question gets the same answer each time.

#include "flow/library/behaviours.h"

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

const LibraryEntry machine_entries[] = {
    {"torch.{cuda xpu mps accelerator}.{is_available device_count} "
     "torch.cuda.{is_bf16_supported get_device_capability get_device_name} "
     "torch.backends.{mps cudnn mkldnn}.is_available os.cpu_count multiprocessing.cpu_count",
     asks_hardware},
    {"platform.{system machine platform} multiprocessing.get_start_method", asks_platform},
    {"sys.platform os.name", asks_platform, TRAIT_VARIABLE},
    {"torch.distributed.{get_rank get_world_size is_initialized}", asks_rank},
    {0},
};
