// The operations that a fault can break. Each is one row of the table in operations.c, and one pass
// in check/passes/.

#pragma once

#include "base/buffer.h"
#include "base/name.h"

// In the order of the table's rows.
typedef enum {
  OPERATION_DEEPCOPY = 1 << 0,
  OPERATION_PICKLE = 1 << 1,
  OPERATION_SEND = 1 << 2,
  OPERATION_LOAD = 1 << 3,
  OPERATION_ALIAS = 1 << 4,
  OPERATION_MOVE = 1 << 5,
  OPERATION_WRAP = 1 << 6,
  OPERATION_RESTORE = 1 << 7,
  OPERATION_SAVE = 1 << 8,
} Operation;

enum { OPERATION_COUNT = 9, ALL_OPERATIONS = (1 << OPERATION_COUNT) - 1 };
typedef unsigned Operations; // a set of Operation

typedef struct {
  const char *name;
  const char *done;    // what a trace says of the value at the call: "deep-copied"
  const char *opening; // of a message about a value that no object holds
} OperationWords;

// Those of the first operation in the set, which must not be empty.
const OperationWords *operation_words(Operations operations);
const char *operation_name(Operation operation);
// 0 if there is no such operation.
Operations operation_named(Name name);
// Appends "deepcopy, pickle, ... or save".
void add_operation_names(Buffer *text);
