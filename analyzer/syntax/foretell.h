// Which rules foretell an exception, going by their `raises` and `also-raises` alone.

#pragma once

#include "syntax/rules.h"

typedef Array(const Rule *) Rules;

// `text` is an exception's message, a part of one, or a whole traceback. The closest fit is first.
Rules rules_foretelling(const RuleSet *rules, const char *text, Arena *arena);
