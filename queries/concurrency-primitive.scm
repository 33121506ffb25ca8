; Locks, and all that has a lock inside.

((call) @origin
 (#calls? @origin
  "threading.Lock" "threading.RLock" "threading.Event" "queue.Queue"
  "concurrent.futures.ThreadPoolExecutor")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a `{}`")
 (#set! raises "TypeError: cannot pickle '_thread.lock' object")
 (#set! help "Leave it out in `__getstate__` and make a new one in `__setstate__`, or keep it outside the model."))
