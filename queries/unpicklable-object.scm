; Objects that do not copy or pickle, although nothing about them suggests it.

((call) @origin
 (#calls? @origin "torch.finfo" "torch.iinfo")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: cannot pickle '{}' object")
 (#set! help "Store the plain values that are needed, or make the object where it is used."))

((call) @origin
 (#calls? @origin "torch.Stream" "torch.Event")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: cannot pickle '{}' object")
 (#set! help "Make it where it is used, or leave the attribute out in `__getstate__`."))

((call) @origin
 (#calls? @origin "torch.cuda.Stream" "torch.cuda.current_stream" "torch.cuda.default_stream")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a CUDA stream")
 (#set! raises "TypeError: cannot pickle 'Stream' object")
 (#set! help "Make it where it is used, or leave the attribute out in `__getstate__`."))

; One that is made for other processes is meant to be sent to them.
((call) @origin
 (#calls? @origin "torch.cuda.Event")
 (#set! unless "2 interprocess")
 (#set! breaks "deepcopy pickle")
 (#set! what "a CUDA event")
 (#set! raises "TypeError: cannot pickle 'Event' object")
 (#set! help "Make it where it is used, or leave the attribute out in `__getstate__`."))

((call) @origin
 (#calls? @origin "torch.distributed.new_group")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a process group")
 (#set! raises "TypeError: cannot pickle 'torch._C._distributed_c10d.ProcessGroup' object")
 (#set! help "Keep it outside the model, or leave the attribute out in `__getstate__`."))

((call) @origin
 (#calls? @origin "torch.utils.data.DataLoader.__iter__")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an iterator over a `DataLoader`")
 (#set! raises "NotImplementedError: ('...cannot be pickled', '...DataLoaderIter')")
 (#set! help "Store the loader, and leave its iterator out in `__getstate__`."))

((call) @origin
 (#calls? @origin
  "torch.sparse_csr_tensor" "torch.sparse_csc_tensor" "torch.Tensor.to_sparse_csr"
  "torch.Tensor.to_sparse_csc")
 (#set! breaks "deepcopy")
 (#set! what "a compressed sparse tensor")
 (#set! raises "NotImplementedError: Cannot access storage of SparseCsrTensorImpl")
 (#set! help "Store it in the COO layout of `to_sparse()`, and convert it where it is used."))

; Only a note, as the first forward pass cures it.
((call) @origin
 (#calls? @origin
  "torch.nn.LazyBatchNorm1d" "torch.nn.LazyBatchNorm2d" "torch.nn.LazyBatchNorm3d"
  "torch.nn.LazyInstanceNorm1d" "torch.nn.LazyInstanceNorm2d" "torch.nn.LazyInstanceNorm3d")
 (#set! level "note")
 (#set! breaks "deepcopy")
 (#set! what "a lazy normalization layer")
 (#set! message "so the model cannot be deep-copied before its first forward pass")
 (#set! raises "ValueError: Attempted to use an uninitialized parameter")
 (#set! help "Run the model once before copying it."))

((attribute) @origin
 (#resolves-to? @origin
  "torch.channels_last" "torch.channels_last_3d" "torch.contiguous_format" "torch.preserve_format")
 (#set! torch "<=2.4")
 (#set! check "old-protocol")
 (#set! breaks "pickle")
 (#set! what "the memory format `{}`")
 (#set! raises "TypeError: cannot pickle 'module' object")
 (#set! help "Store a flag, and choose the format where it is used."))

((attribute) @origin
 (#resolves-to? @origin
  "torch.nn.attention.SDPBackend.MATH" "torch.nn.attention.SDPBackend.FLASH_ATTENTION"
  "torch.nn.attention.SDPBackend.EFFICIENT_ATTENTION"
  "torch.nn.attention.SDPBackend.CUDNN_ATTENTION")
 (#set! breaks "pickle send")
 (#set! what "the attention backend `{}`")
 (#set! raises "PicklingError: Can't pickle <class 'torch.nn.attention._SDPBackend'>")
 (#set! help "Store its name, and look it up with `getattr(SDPBackend, name)` where it is used."))

((call) @origin
 (#calls? @origin "ctypes.c_void_p" "ctypes.c_char_p" "ctypes.c_wchar_p" "ctypes.pointer")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a C pointer")
 (#set! raises "ValueError: ctypes objects containing pointers cannot be pickled"))

((call) @origin
 (#calls? @origin "ctypes.byref")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a C pointer")
 (#set! raises "TypeError: cannot pickle '_ctypes.CArgObject' object"))

((call) @origin
 (#calls? @origin "ctypes.CDLL" "ctypes.cdll.LoadLibrary")
 (#set! breaks "pickle send")
 (#set! what "a shared library")
 (#set! raises "AttributeError: Can't get local object 'CDLL.__init__.<locals>._FuncPtr'")
 (#set! help "Load it at the top of the file, and use it by that name."))

((call) @origin
 (#calls? @origin "memoryview")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `memoryview`")
 (#set! raises "TypeError: cannot pickle memoryview objects")
 (#set! help "Store `bytes(...)` of it."))

((call) @origin
 (#calls? @origin "struct.Struct")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: cannot pickle '_struct.Struct' object")
 (#set! help "Store its format, and call `struct.pack` or `struct.unpack`."))

((call) @origin
 (#calls? @origin
  "hashlib.new" "hashlib.md5" "hashlib.sha1" "hashlib.sha224" "hashlib.sha256" "hashlib.sha384"
  "hashlib.sha512" "hashlib.blake2b" "hashlib.blake2s")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a hash object")
 (#set! raises "TypeError: cannot pickle '...' object")
 (#set! help "Store its `hexdigest()`."))

((call) @origin
 (#calls? @origin "zlib.compressobj" "zlib.decompressobj")
 (#set! breaks "pickle send")
 (#set! what "a zlib stream")
 (#set! raises "TypeError: cannot pickle 'zlib...' object"))

((call) @origin
 (#calls? @origin "random.SystemRandom")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "NotImplementedError: System entropy source does not have state.")
 (#set! help "Make it where it is used, or store a `random.Random`."))

((call) @origin
 (#calls? @origin "types.MappingProxyType")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a read-only view of a dict")
 (#set! raises "TypeError: cannot pickle 'mappingproxy' object")
 (#set! help "Store the dict itself."))

((attribute) @origin
 (#resolves-to? @origin "inspect.signature.parameters")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the read-only view of a signature's parameters")
 (#set! raises "TypeError: cannot pickle 'mappingproxy' object")
 (#set! help "Store `list(...)` of it for the names, or `dict(...)`."))

((call) @origin
 (#calls? @origin
  "itertools.accumulate" "itertools.chain" "itertools.chain.from_iterable" "itertools.combinations"
  "itertools.combinations_with_replacement" "itertools.compress" "itertools.count" "itertools.cycle"
  "itertools.dropwhile" "itertools.filterfalse" "itertools.groupby" "itertools.islice"
  "itertools.permutations" "itertools.product" "itertools.repeat" "itertools.starmap"
  "itertools.takewhile" "itertools.zip_longest")
 (#set! python ">=3.14")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the iterator that `{}` returns")
 (#set! raises "TypeError: cannot pickle 'itertools...' object")
 (#set! help "Store what it iterates over, and make the iterator where it is used."))

((call) @origin
 (#calls? @origin "itertools.pairwise" "itertools.batched")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the iterator that `{}` returns")
 (#set! raises "TypeError: cannot pickle '{}' object")
 (#set! help "Store what it iterates over, and make the iterator where it is used."))

((call) @origin
 (#calls? @origin "re.match" "re.search" "re.fullmatch")
 (#set! breaks "pickle send")
 (#set! what "a match of a regular expression")
 (#set! raises "TypeError: cannot pickle 're.Match' object")
 (#set! help "Store its `group()` or `groups()`."))

((call) @origin
 (#calls? @origin "re.finditer")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an iterator over matches")
 (#set! raises "TypeError: cannot pickle '_sre.SRE_Scanner' object")
 (#set! help "Store what `re.findall` returns."))

((call) @origin
 (#calls? @origin "argparse.ArgumentParser")
 (#set! python "<3.14")
 (#set! breaks "pickle send")
 (#set! what "an argument parser")
 (#set! raises "AttributeError: Can't get local object 'ArgumentParser.__init__.<locals>.identity'")
 (#set! help "Store what `parse_args()` returns."))

((call) @origin
 (#calls? @origin "compile")
 (#set! breaks "pickle send")
 (#set! what "compiled Python code")
 (#set! raises "TypeError: cannot pickle code objects")
 (#set! help "Store its source text."))

((attribute) @origin
 (#resolves-to? @origin "os.environ")
 (#set! breaks "pickle send")
 (#set! what "`os.environ`")
 (#set! raises "AttributeError: Can't get local object '_createenviron.<locals>.encode'")
 (#set! help "Store `dict(os.environ)`."))

((import_from_statement) @origin
 (#resolves-to? @origin "os.environ")
 (#set! breaks "pickle send")
 (#set! what "`os.environ`")
 (#set! raises "AttributeError: Can't get local object '_createenviron.<locals>.encode'")
 (#set! help "Store `dict(os.environ)`."))

((call) @origin
 (#calls? @origin "cv2.createCLAHE")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an OpenCV object")
 (#set! raises "TypeError: cannot pickle 'cv2.CLAHE' object")
 (#set! help "Store its settings, and make it where it is used."))

((call) @origin
 (#calls? @origin "cv2.SIFT_create" "cv2.ORB_create" "cv2.BFMatcher")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an OpenCV object")
 (#set! raises "TypeError: cannot pickle 'cv2...' object")
 (#set! help "Store its settings, and make it where it is used."))

((function_definition) @origin
 (#set! check "new-arguments")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an object of the class `{}`, whose `__new__` needs arguments that a copy does not give")
 (#set! raises "TypeError: ...__new__() missing ... required positional argument...")
 (#set! help "Return them from a method `__getnewargs__`, or give them defaults."))
