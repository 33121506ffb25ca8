; Locks, and all that has a lock inside.

((call) @origin
 (#calls? @origin
  "threading.Lock" "threading.Event" "threading.Semaphore" "threading.BoundedSemaphore"
  "threading.Barrier" "queue.Queue" "queue.LifoQueue" "queue.PriorityQueue"
  "concurrent.futures.ProcessPoolExecutor")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: cannot pickle '_thread.lock' object")
 (#set! help "Leave it out in `__getstate__` and make a new one in `__setstate__`, or keep it outside the model."))

((call) @origin
 (#calls? @origin "threading.RLock" "threading.Condition" "concurrent.futures.Future")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: cannot pickle '_thread.RLock' object"))

((call) @origin
 (#calls? @origin
  "concurrent.futures.ThreadPoolExecutor.submit" "concurrent.futures.ProcessPoolExecutor.submit")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a future")
 (#set! raises "TypeError: cannot pickle '_thread.RLock' object")
 (#set! help "Store its `result()`, or leave the attribute out in `__getstate__`."))

((call) @origin
 (#calls? @origin "torch.futures.Future")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a future")
 (#set! raises "RuntimeError: Can not pickle torch.futures.Future")
 (#set! help "Store what its `wait()` returns, or leave the attribute out in `__getstate__`."))

((call) @origin
 (#calls? @origin "threading.Thread" "threading.Timer")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a thread")
 (#set! raises "TypeError: cannot pickle '_thread._ThreadHandle' object"))

((call) @origin
 (#calls? @origin "threading.local")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: cannot pickle '_thread._local' object"))

((call) @origin
 (#calls? @origin "queue.SimpleQueue" "concurrent.futures.ThreadPoolExecutor")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: cannot pickle '_queue.SimpleQueue' object"))

((call) @origin
 (#calls? @origin "contextvars.ContextVar")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a context variable")
 (#set! raises "TypeError: cannot pickle '_contextvars.ContextVar' object")
 (#set! help "Make it at the top of the file, and use it by that name."))

((call) @origin
 (#calls? @origin "asyncio.new_event_loop")
 (#set! breaks "deepcopy pickle send")
 (#set! what "an event loop")
 (#set! raises "TypeError: cannot pickle '_contextvars.Context' object"))

((call) @origin
 (#calls? @origin
  "multiprocessing.Pool" "multiprocessing.pool.ThreadPool" "multiprocessing.dummy.Pool")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a pool of workers")
 (#set! raises "NotImplementedError: pool objects cannot be passed between processes or pickled"))

((call) @origin
 (#calls? @origin "multiprocessing.Manager")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: Pickling an AuthenticationString object is disallowed for security reasons")
 (#set! help "Keep the manager in a variable of its own, and store only the dicts and lists that it makes."))

; These are made to be handed to a process as it starts, so they can be sent.
((call) @origin
 (#calls? @origin
  "multiprocessing.Lock" "multiprocessing.RLock" "multiprocessing.Event" "multiprocessing.Condition"
  "multiprocessing.Semaphore" "multiprocessing.BoundedSemaphore" "multiprocessing.Barrier"
  "multiprocessing.Queue" "multiprocessing.JoinableQueue" "multiprocessing.SimpleQueue"
  "multiprocessing.Value" "multiprocessing.Array")
 (#set! breaks "deepcopy pickle")
 (#set! what "a `{}`")
 (#set! raises "RuntimeError: ... objects should only be shared between processes through inheritance"))
