// How many columns a terminal gives a character. wcwidth() would depend on the locale.

#pragma once

#include <stdint.h>

// 0, 1 or 2.
unsigned character_width(uint32_t code_point);
