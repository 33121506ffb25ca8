// What TRE's `configure` would write. Windows has no regular expressions of its own. These settings
// make them work on bytes, as the C libraries of the other systems do for us.

#pragma once

#define HAVE_SYS_TYPES_H 1
#define TRE_REGEX_T_FIELD value
#define TRE_VERSION "0.9.0"
