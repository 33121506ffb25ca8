// What is known of the classes and functions that pickles name.
//
// To allow a name is to let any file call it, and no list of dangerous names is ever complete. So a
// name is trusted only on evidence: it is listed here as data, or it is a class from outside the
// standard library that the file merely fills in.

#include <ctype.h>

#include "checkpoint/saved.h"
#include "project/stdlib.h"

#define AS_TEXT "Save `str(...)` of it."
#define AS_LIST "Save `list(...)` of it."
#define AS_DICT "Save `dict(...)` of it."
#define RANDOM_STATE "Save its state as plain values."

// The first row that fits is taken.
static const KnownKind KINDS[] = {
    {"argparse.Namespace types.SimpleNamespace jsonargparse._namespace.Namespace", "a namespace",
     "Save `vars(...)` of it.", true},
    {"pathlib.PosixPath pathlib._local.PosixPath", "a path", AS_TEXT, false, "pathlib.Path"},
    {"pathlib.*WindowsPath pathlib._local.*WindowsPath", "a Windows path", AS_TEXT, false,
     "pathlib.PureWindowsPath"},
    {"pathlib.PurePosixPath pathlib._local.PurePosixPath", "a path", AS_TEXT, false,
     "pathlib.PurePosixPath"},
    {"numpy.core.multiarray.scalar numpy._core.multiarray.scalar", "a NumPy number",
     "Save `.item()` of it."},
    {"numpy.core.multiarray._reconstruct numpy._core.multiarray._reconstruct numpy.ndarray "
     "numpy.core.numeric._frombuffer numpy._core.numeric._frombuffer numpy.ma.core._mareconstruct",
     "a NumPy array", "Save `torch.from_numpy(...)` or `.tolist()` of it."},
    {"numpy.dtype", "a NumPy dtype", "Save its `name`."},
    {"numpy.float* numpy.int* numpy.uint* numpy.complex* numpy.bool*", "a NumPy type",
     "Save its name."},
    {"numpy.random._pickle.__randomstate_ctor", "a random generator", RANDOM_STATE, false, NULL,
     "numpy.random.RandomState numpy.random.MT19937"},
    {"numpy.random._pickle.__generator_ctor", "a random generator", RANDOM_STATE, false, NULL,
     "numpy.random.Generator numpy.random.PCG64"},
    {"numpy.random._pickle.__bit_generator_ctor numpy.random.bit_generator.*SeedSequence "
     "random.Random",
     "a random generator", RANDOM_STATE},
    {"torch._C.Generator", "a random generator", "Save its `get_state()`."},
    {"torch.torch_version.TorchVersion", "`torch.__version__`, which is no plain string", AS_TEXT},
    {"torch.channels_last* torch.contiguous_format torch.preserve_format", "a memory format",
     AS_TEXT},
    {"torch.distributed.tensor. torch.distributed._tensor. torch.distributed.device_mesh.",
     "a part of a DTensor",
     "Import `torch.distributed.tensor` before loading, or save `full_tensor()`."},
    {"torch._dynamo.decorators._DimRange", "a part of a jagged tensor",
     "Import `torch._dynamo` before loading."},
    {"torch.optim.", "an optimizer or a scheduler", "Save its `state_dict()`."},
    {"omegaconf.", "an OmegaConf configuration",
     "Save `OmegaConf.to_container(..., resolve=True)` of it."},
    {"collections.defaultdict", "a `defaultdict`", AS_DICT, true},
    {"collections.Counter", "a `Counter`", AS_DICT, true},
    {"collections.deque builtins.frozenset builtins.set builtins.range", NULL, AS_LIST, true},
    {"builtins.slice", "a `slice`", "Save its bounds."},
    {"builtins.bytes builtins.bytearray _codecs.encode", "bytes", "Save `.hex()` of it."},
    {"datetime.date* datetime.time*", "a date or a time", AS_TEXT},
    {"decimal.Decimal fractions.Fraction uuid.UUID builtins.complex torch.device", NULL, AS_TEXT},
    {"re._compile", "a regular expression", "Save its `pattern`."},
    {"builtins.dict builtins.list builtins.tuple builtins.int builtins.float builtins.str "
     "builtins.bool builtins.object builtins.*Error exceptions.* typing.Any"},
};

// Functions that compute with tensors, which a model or its settings may hold.
#define HARMLESS_IF_NOT_CALLED                                                                     \
  "torch.nn.functional.* torch.nn.init.* torch._C._nn.* torch.nn.modules. math.*"

// These run programs or code, or reach files or the network.
#define DANGEROUS_MODULES                                                                          \
  "os posix nt sys subprocess _posixsubprocess shutil socket _socket ssl runpy importlib "         \
  "_frozen_importlib pkgutil pty code codeop pdb bdb timeit trace profile cProfile ctypes "        \
  "_ctypes "                                                                                       \
  "marshal pickle _pickle webbrowser urllib urllib2 http httplib ftplib smtplib telnetlib "        \
  "xmlrpc xmlrpclib requests httpx aiohttp pip ensurepip venv pydoc doctest dill cloudpickle"
#define DANGEROUS_NAMES                                                                            \
  "builtins.eval builtins.exec builtins.execfile builtins.compile builtins.open builtins.file "    \
  "builtins.__import__ builtins.breakpoint builtins.globals io.open _io.open _io.FileIO "          \
  "types.CodeType types.FunctionType torch.load torch.serialization.load torch.hub. "              \
  "torch.utils.cpp_extension. torch.utils.collect_env. numpy.load numpy.testing. numpy.f2py."
#define DANGEROUS_LAST_PARTS "system popen Popen eval exec"

const KnownKind *known_kind(const Global *global) {
  for (size_t i = 0; i < COUNT_OF(KINDS); i++)
    if (fits_patterns(global->full_name, KINDS[i].names)) return &KINDS[i];
  return NULL;
}

bool is_class(const Named *named) {
  const Global *global = named->global;
  if (global->is_instantiated || named->is_own_class) return true;
  return !named->is_own_function && isupper((unsigned char)global->name[strspn(global->name, "_")]);
}

static Name top_package(const char *module) { return name_of_bytes(module, strcspn(module, ".")); }

static bool is_dangerous(const Named *named) {
  const Global *global = named->global;
  if (named->is_own_class || named->is_own_function) return false;
  return name_in_list(top_package(global->module), DANGEROUS_MODULES) ||
         fits_patterns(global->full_name, DANGEROUS_NAMES) ||
         name_in_list(name_last_part(name_of(global->name)), DANGEROUS_LAST_PARTS);
}

Trust trust_in(const Named *named) {
  const Global *global = named->global;
  if (is_dangerous(named)) return TRUST_NEVER;
  // A dotted name can lead from any module to any other.
  if (!is_dotted_name(global->full_name) || strchr(global->name, '.')) return TRUST_UNKNOWN;
  if (weights_only_allows_from(global->full_name) != ANY_FUTURE_TORCH) return TRUST_DATA;
  bool is_whole_package = named->kind && name_ends_with(name_of(named->kind->names), ".");
  if (named->kind && (!is_whole_package || is_class(named))) return TRUST_DATA;
  if (named->is_own_class) return TRUST_DATA;
  if (!global->is_called &&
      (named->is_own_function || fits_patterns(global->full_name, HARMLESS_IF_NOT_CALLED)))
    return TRUST_DATA;
  if (named->whereabouts != HOME_MAIN && is_standard_library(top_package(global->module)))
    return TRUST_UNKNOWN;
  bool is_torch_layer = fits_patterns(global->full_name, "torch.nn.");
  return is_class(named) && (!global->is_called_freely || is_torch_layer) ? TRUST_DATA
                                                                          : TRUST_UNKNOWN;
}
