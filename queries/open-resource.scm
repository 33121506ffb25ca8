; Files, sockets and connections belong to the process that opened them.

((call) @origin
 (#calls? @origin
  "open" "os.fdopen" "io.FileIO" "pathlib.Path.open" "tempfile.TemporaryFile"
  "tempfile.NamedTemporaryFile")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a file object")
 (#set! raises "TypeError: cannot pickle '...' instances")
 (#set! help "Keep the path or address and open it where it is used, or leave the attribute out in `__getstate__`."))

((call) @origin
 (#calls? @origin "gzip.open" "gzip.GzipFile" "bz2.open" "bz2.BZ2File" "lzma.open" "lzma.LZMAFile")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a file opened by `{}`")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "tarfile.open" "tarfile.TarFile")
 (#set! unless "2 fileobj")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open tar archive")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "zipfile.ZipFile")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open zip archive")
 (#set! raises "TypeError: cannot pickle '...'")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((attribute) @origin
 (#resolves-to? @origin "sys.stdout" "sys.stderr" "sys.stdin" "sys.__stdout__" "sys.__stderr__")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the stream `{}`")
 (#set! raises "TypeError: cannot pickle 'TextIOWrapper' instances")
 (#set! help "Look the stream up where it is used. `print(file=None)` writes to standard output."))

((import_from_statement) @origin
 (#resolves-to? @origin "sys.stdout" "sys.stderr" "sys.stdin" "sys.__stdout__" "sys.__stderr__")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the stream `{}`")
 (#set! raises "TypeError: cannot pickle 'TextIOWrapper' instances")
 (#set! help "Look the stream up where it is used. `print(file=None)` writes to standard output."))

((attribute) @origin
 (#resolves-to? @origin "sys.stdout.write" "sys.stderr.write")
 (#set! breaks "pickle send")
 (#set! what "the method `{}`")
 (#set! raises "TypeError: cannot pickle 'TextIOWrapper' instances")
 (#set! help "Store `print`, or a function of your own."))

((call) @origin
 (#calls? @origin "csv.reader" "csv.DictReader")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a CSV reader")
 (#set! raises "TypeError: cannot pickle '_csv.reader' object")
 (#set! help "Collect its rows with `list(...)`."))

((call) @origin
 (#calls? @origin "csv.writer" "csv.DictWriter")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a CSV writer")
 (#set! raises "TypeError: cannot pickle '_csv.writer' object"))

((call) @origin
 (#calls? @origin "os.scandir")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open folder")
 (#set! raises "TypeError: cannot pickle 'posix.ScandirIterator' object")
 (#set! help "Store `os.listdir(...)`."))

((call) @origin
 (#calls? @origin "mmap.mmap")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a memory-mapped file")
 (#set! raises "TypeError: cannot pickle 'mmap.mmap' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

; multiprocessing knows how to hand a socket to another process.
((call) @origin
 (#calls? @origin "socket.socket")
 (#set! breaks "deepcopy pickle")
 (#set! what "a socket")
 (#set! raises "TypeError: cannot pickle 'socket' object"))

((call) @origin
 (#calls? @origin "sqlite3.connect" "sqlite3.connect.cursor")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a connection to SQLite")
 (#set! raises "TypeError: cannot pickle 'sqlite3...' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "subprocess.Popen")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a subprocess")
 (#set! raises "TypeError: cannot pickle '_thread.lock' object")
 (#set! help "Keep it outside the model, or leave the attribute out in `__getstate__`."))

((call) @origin
 (#calls? @origin
  "logging.StreamHandler" "logging.FileHandler" "logging.handlers.RotatingFileHandler"
  "logging.handlers.TimedRotatingFileHandler")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a log handler")
 (#set! raises "TypeError: cannot pickle '_thread.RLock' object")
 (#set! help "Keep the logger that `logging.getLogger(name)` returns, which is saved as its name, and add the handlers to that."))

((call) @origin
 (#calls? @origin "logging.Logger")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a logger that `getLogger` did not make")
 (#set! raises "PicklingError: logger cannot be pickled")
 (#set! help "Keep the logger that `logging.getLogger(name)` returns, which is saved as its name, and add the handlers to that."))

((call) @origin
 (#calls? @origin "torch.utils.tensorboard.SummaryWriter")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a TensorBoard writer")
 (#set! raises "TypeError: cannot pickle '_thread.lock' object")
 (#set! help "Keep it outside the model, or leave the attribute out in `__getstate__`."))

((call) @origin
 (#calls? @origin "tensorboardX.SummaryWriter")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a TensorBoard writer")
 (#set! raises "RuntimeError: Queue objects should only be shared between processes through inheritance")
 (#set! help "Keep it outside the model, or leave the attribute out in `__getstate__`."))

; A disabled bar has no stream.
((call) @origin
 (#calls? @origin "tqdm.tqdm" "tqdm.trange" "tqdm.auto.tqdm" "tqdm.auto.trange"
  "tqdm.tqdm_notebook" "tqdm.notebook.tqdm")
 (#set! unless "disable")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a progress bar")
 (#set! raises "TypeError: cannot pickle 'TextIOWrapper' instances")
 (#set! help "Make the bar in the loop that it shows."))

((call) @origin
 (#calls? @origin "h5py.File")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open HDF5 file")
 (#set! raises "TypeError: h5py objects cannot be pickled")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "h5py.File.create_group" "h5py.File.create_dataset")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a part of an open HDF5 file")
 (#set! raises "TypeError: h5py objects cannot be pickled")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((subscript) @origin
 (#calls? @origin "h5py.File.__getitem__")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a part of an open HDF5 file")
 (#set! raises "TypeError: h5py objects cannot be pickled")
 (#set! help "Read it into memory with `[:]`, or open the file at the dataset's first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "lmdb.Environment")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open LMDB database")
 (#set! raises "TypeError: cannot pickle 'Environment' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "lmdb.Environment.begin")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an LMDB transaction")
 (#set! raises "TypeError: cannot pickle 'Transaction' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "lmdb.Environment.begin.cursor")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an LMDB cursor")
 (#set! raises "TypeError: cannot pickle 'Cursor' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "cv2.VideoCapture" "cv2.VideoWriter")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open video")
 (#set! raises "TypeError: cannot pickle '{}' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "netCDF4.Dataset")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open NetCDF file")
 (#set! raises "NotImplementedError: Dataset is not picklable")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "rasterio.open")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open raster")
 (#set! raises "TypeError: self._hds cannot be converted to a Python object for pickling")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "pysam.FastaFile" "pysam.AlignmentFile")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open file of sequences")
 (#set! raises "TypeError: no default __reduce__ due to non-trivial __cinit__")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "pyBigWig.open")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open bigWig file")
 (#set! raises "TypeError: cannot pickle 'pyBigWig.bigWigFile' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "av.open")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open video")
 (#set! raises "TypeError: cannot pickle 'av.container...' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "numpy.load")
 (#set! check "archive")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open `.npz` archive")
 (#set! raises "TypeError: cannot pickle 'BufferedReader' instances")
 (#set! help "Read its arrays at once, with `dict(numpy.load(path))`."))

((call) @origin
 (#calls? @origin "soundfile.SoundFile")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open sound file")
 (#set! raises "TypeError: cannot pickle '_cffi_backend.__CDataOwn' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "safetensors.safe_open")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an open safetensors file")
 (#set! raises "TypeError: cannot pickle 'builtins.safe_open' object")
 (#set! help "Keep the path and open it where it is used. A dataset can open it at its first `__getitem__`, so that each worker has its own."))

((call) @origin
 (#calls? @origin "onnxruntime.InferenceSession")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an ONNX Runtime session")
 (#set! raises "TypeError: cannot pickle 'onnxruntime.capi.onnxruntime_pybind11_state.InferenceSession' object"))
