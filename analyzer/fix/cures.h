// The cures, one for each kind of fault. fixer.c tells which rule has which.

#pragma once

#include "fix/trail.h"

Cure cure_identity, cure_function, cure_local_class, cure_misnamed_class, cure_stored_module;
Cure cure_dict_view, cure_generator;
Cure cure_snapshot, cure_uncalled_method, cure_refused_value;
Cure cure_wrapper, cure_whole_checkpoint;
Cure cure_plain_tensor, cure_non_leaf, cure_default_device, cure_plain_container;
Cure cure_demoted, cure_strided;

#define PARAMETER_CLASSES "torch.nn.Parameter torch.nn.parameter.Parameter"

// Whether the expression surely makes an nn.Module.
bool makes_layer(const Spot *value);
// Whether the use of a tensor is one of PyTorch's own, which do not need it on the CPU.
UseTest works_on_any_device;
