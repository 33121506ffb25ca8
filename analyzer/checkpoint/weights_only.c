// Read off PyTorch 2.1, 2.3 to 2.10, 2.13 and 2.14. What came in a version between them is listed
// under the next. tests/integration/test_inspect.py compares it with the loaders that CI has.

#include "checkpoint/weights_only.h"

static const struct {
  unsigned since;
  const char *names;
} ALLOWED[] = {
    {0,
     "collections.OrderedDict torch.nn.parameter.Parameter torch.serialization._get_layout "
     "torch.Size torch.*Tensor torch.cuda.*Tensor torch.sparse.*Tensor torch.cuda.sparse.*Tensor "
     "torch.*Storage torch.cuda.*Storage torch.storage.TypedStorage torch.storage.UntypedStorage "
     "torch.complex32 torch.complex64 torch.complex128 torch.float16 torch.float32 torch.float64 "
     "torch.int8 torch.int16 torch.int32 torch.int64 torch._tensor._rebuild_from_type_v2 "
     "torch._utils._rebuild_parameter torch._utils._rebuild_tensor "
     "torch._utils._rebuild_tensor_v2 torch._utils._rebuild_sparse_tensor "
     "torch._utils._rebuild_meta_tensor_no_storage"},
    {TORCH_VERSION(2, 3), "torch.float8_e5m2* torch.float8_e4m3fn* torch._utils._rebuild_tensor_v3 "
                          "torch._utils._rebuild_nested_tensor"},
    {TORCH_VERSION(2, 4),
     "collections.Counter torch.device torch.bool torch.uint8 torch.bfloat16 torch.qint* "
     "torch.quint* torch.bits* torch.per_tensor_* torch.per_channel_* "
     "torch._utils._rebuild_qtensor "
     "torch._utils._rebuild_parameter_with_state torch._utils._rebuild_wrapper_subclass"},
    {TORCH_VERSION(2, 5),
     "_codecs.encode builtins.bytearray torch._utils._rebuild_device_tensor_from_numpy"},
    {TORCH_VERSION(2, 6), "builtins.set builtins.complex torch.uint16 torch.uint32 torch.uint64 "
                          "torch._utils._rebuild_device_tensor_from_cpu_tensor "
                          "torch.nested._internal.nested_tensor.NestedTensor "
                          "torch.nested._internal.nested_tensor._rebuild_njt"},
    {TORCH_VERSION(2, 7), "torch.float8_e8m0fnu torch.uint* torch.int1 torch.int2 torch.int3 "
                          "torch.int4 torch.int5 torch.int6 torch.int7"},
    {TORCH_VERSION(2, 8), "torch.float4_e2m1fn_x2"},
    {TORCH_VERSION(2, 14),
     "builtins.*Error builtins.*Warning builtins.*Exception builtins.*ExceptionGroup "
     "builtins.*Exit "
     "builtins.Stop*Iteration builtins.KeyboardInterrupt traceback.StackSummary "
     "traceback.FrameSummary exceptions.* torch.bcomplex32"},
};

// Those that protocol 2 needs for plain values; checkpoint/pickle.c has their names.
static const char OPCODES[] = "cRbaesu(t)]}NJKMXUQhjqr.\x80\x81\x85\x86\x87\x88\x89\x8a\x8f";
enum { BINFLOAT = 'G' };

static bool fits(const char *name, Name pattern) {
  if (name_ends_with(pattern, ".")) return strncmp(name, pattern.data, pattern.length) == 0;
  const char *star = memchr(pattern.data, '*', pattern.length);
  if (!star) return name_is(pattern, name);
  size_t head = (size_t)(star - pattern.data);
  size_t tail = pattern.length - head - 1;
  size_t length = strlen(name);
  return length >= head + tail && memcmp(name, pattern.data, head) == 0 &&
         memcmp(name + length - tail, star + 1, tail) == 0 &&
         !memchr(name + head, '.', length - head - tail);
}

bool fits_patterns(const char *name, const char *patterns) {
  for (Name pattern; next_word(&patterns, &pattern);)
    if (fits(name, pattern)) return true;
  return false;
}

unsigned weights_only_allows_from(const char *name) {
  for (size_t i = 0; i < COUNT_OF(ALLOWED); i++)
    if (fits_patterns(name, ALLOWED[i].names)) return ALLOWED[i].since;
  return ANY_FUTURE_TORCH;
}

unsigned weights_only_reads_from(uint8_t opcode) {
  if (opcode == BINFLOAT) return TORCH_VERSION(2, 1);
  return opcode && strchr(OPCODES, opcode) ? 0 : ANY_FUTURE_TORCH;
}
