; What torch.save takes and the weights-only loader refuses. It is reported only if the project
; loads the file in that way.

; Any model, function, class or instance of the project's own.
((call) @origin
 (#set! check "refused")
 (#set! breaks "load")
 (#set! what "{}")
 (#set! raises "UnpicklingError: Weights only load failed")
 (#set! also-raises "UnpicklingError: Unsupported global: GLOBAL ... was not an allowed global by default | UnpicklingError: WeightsUnpickler error: Unsupported")
 (#set! help "Save `state_dict()` and plain values. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "argparse.Namespace" "argparse.ArgumentParser.parse_args" "types.SimpleNamespace")
 (#set! breaks "load")
 (#set! what "a namespace")
 (#set! conversion "vars")
 (#set! help "Save `vars(...)` of it. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "pathlib.Path" "pathlib.Path.cwd" "pathlib.Path.home")
 (#set! breaks "load")
 (#set! what "a path")
 (#set! conversion "str")
 (#set! help "Save `str(...)` of it. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#is-kind? @origin "numpy-value")
 (#set! breaks "load")
 (#set! what "a NumPy value")
 (#set! conversion ".tolist")
 (#set! help "Save `.tolist()` of it, which is a plain number for a scalar. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "transformers.TrainingArguments" "transformers.Seq2SeqTrainingArguments")
 (#set! breaks "load")
 (#set! what "the arguments of a `Trainer`")
 (#set! help "Save `.to_dict()` of them. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin
  "sklearn.preprocessing.*" "sklearn.decomposition.PCA" "sklearn.cluster.KMeans" "pandas.DataFrame"
  "pandas.Series" "pandas.read_csv")
 (#set! breaks "load")
 (#set! what "the result of `{}`")
 (#set! help "Save what it holds as tensors or plain values. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin
  "torch_geometric.data.Data" "torch_geometric.data.HeteroData" "torch_geometric.data.TemporalData"
  "torch_geometric.data.Batch.from_data_list")
 (#set! breaks "load")
 (#set! what "a graph of PyTorch Geometric")
 (#set! help "Save `.to_dict()` of it. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "numpy.dtype")
 (#set! breaks "load")
 (#set! what "a NumPy dtype")
 (#set! help "Save its `name`. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "numpy.random.get_state")
 (#set! breaks "load")
 (#set! what "NumPy's random state, which has an array in it")
 (#set! help "Save the array as `.tolist()`; `set_state` takes it back in that form. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "random.Random" "numpy.random.default_rng" "numpy.random.RandomState")
 (#set! breaks "load")
 (#set! what "a random generator")
 (#set! help "Save its state as plain values. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "torch.optim.*" "torch.optim.lr_scheduler.*")
 (#set! breaks "load")
 (#set! what "a whole optimizer or scheduler")
 (#set! help "Save its `state_dict()`. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "collections.defaultdict")
 (#set! breaks "load")
 (#set! what "a `defaultdict`")
 (#set! help "Save `dict(...)` of it. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "collections.deque" "frozenset" "range")
 (#set! breaks "load")
 (#set! what "a `{}`")
 (#set! help "Save `list(...)` of it. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "slice")
 (#set! breaks "load")
 (#set! what "a `slice`")
 (#set! help "Save its bounds. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin
  "datetime.datetime" "datetime.datetime.now" "datetime.datetime.today" "datetime.date"
  "datetime.date.today" "datetime.timedelta")
 (#set! breaks "load")
 (#set! what "a date or a time")
 (#set! help "Save `str(...)` of it. If you trust the file, load it with `weights_only=False`."))

((call) @origin
 (#calls? @origin "decimal.Decimal" "fractions.Fraction" "uuid.uuid4")
 (#set! breaks "load")
 (#set! what "the result of `{}`")
 (#set! help "Save `str(...)` of it. If you trust the file, load it with `weights_only=False`."))

((attribute) @origin
 (#resolves-to? @origin "torch.__version__")
 (#set! breaks "load")
 (#set! what "`torch.__version__`, a subclass of `str`")
 (#set! conversion "str")
 (#set! help "Save `str(torch.__version__)`."))

; The project has told the loader what else to accept.
((call) @cure
 (#calls? @cure "torch.serialization.add_safe_globals" "torch.serialization.safe_globals")
 (#set! check "everywhere"))

((call) @origin
 (#calls? @origin "torch.optim.swa_utils.SWALR.state_dict")
 (#set! torch "<2.10")
 (#set! breaks "load")
 (#set! what "the state of an `SWALR`, which has a function in it")
 (#set! help "Leave out its `anneal_func`. If you trust the file, load it with `weights_only=False`."))
