#include "flow/library/intent.h"

#include <ctype.h>

enum { MAX_WORD_LENGTH = 16 };

static const char *const words_for[] = {
    [INTENT_KEEP_BEST] = "best early",
    [INTENT_OPTIMIZER] = "opt optim optimizer optimiser sched scheduler",
    [INTENT_RESUME] = "resume resuming resumed continue restart",
    [INTENT_FOREIGN_FILE] =
        "pretrain pretrained pretraining imagenet backbone teacher finetune warm "
        "warmstart download url hub convert official original legacy",
    [INTENT_PARALLELISM] = "gpu gpus ngpu ngpus multigpu distributed ddp parallel dataparallel",
    [INTENT_MACHINES] = "gpu gpus ngpu ngpus mgpu mgpus multigpu cuda cpu tpu device devices rank "
                        "world node nodes processes nprocs dist distributed ddp dp fsdp deepspeed "
                        "horovod parallel dataparallel multi single launcher wrap wrapped",
};

static bool ends_word(Name name, uint32_t at) {
  if (at == name.length || !isalpha((unsigned char)name.data[at])) return true;
  return at && isupper((unsigned char)name.data[at]) && islower((unsigned char)name.data[at - 1]);
}

bool name_suggests(Name name, Intent intent) {
  char word[MAX_WORD_LENGTH];
  uint32_t length = 0;
  for (uint32_t at = 0; at <= name.length; at++) {
    if (ends_word(name, at)) {
      if (name_in_list((Name){word, length}, words_for[intent])) return true;
      length = 0;
    }
    if (at < name.length && isalpha((unsigned char)name.data[at]) && length < MAX_WORD_LENGTH)
      word[length++] = (char)tolower((unsigned char)name.data[at]);
  }
  return false;
}
