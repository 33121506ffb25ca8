#include "syntax/operations.h"

static const OperationWords table[OPERATION_COUNT] = {
    {"deepcopy", "deep-copied", "What is copied is"},
    {"pickle", "saved", "What is saved is"},
    {"send", "sent to another process", "The other process needs"},
    {"load", "loaded", "What is loaded is"},
    {"alias", "restored", "The program keeps"},
    {"move", "moved", "The model computes with"},
    {"wrap", "wrapped", "What is wrapped is"},
    {"restore", "restored", "What is restored is"},
    {"save", "saved", "What is saved is"},
};

const OperationWords *operation_words(Operations operations) {
  return &table[__builtin_ctz(operations)];
}

const char *operation_name(Operation operation) { return operation_words(operation)->name; }

Operations operation_named(Name name) {
  for (int i = 0; i < OPERATION_COUNT; i++)
    if (name_is(name, table[i].name)) return 1U << i;
  return 0;
}

void add_operation_names(Buffer *text) {
  for (int i = 0; i < OPERATION_COUNT; i++) {
    if (i) buffer_add(text, i + 1 < OPERATION_COUNT ? ", " : " or ");
    buffer_add(text, table[i].name);
  }
}
