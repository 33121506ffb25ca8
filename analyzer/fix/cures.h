// The cures, one for each kind of fault. fixer.c tells which rule has which.

#pragma once

#include "fix/draft.h"

Cure cure_identity;
