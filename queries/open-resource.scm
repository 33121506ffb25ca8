; Files, sockets and connections belong to the process that opened them.

((call) @origin
 (#calls? @origin "open" "tempfile.TemporaryFile" "tempfile.NamedTemporaryFile" "pathlib.Path.open")
 (#set! breaks "deepcopy pickle send")
 (#set! what "a file object")
 (#set! raises "TypeError: cannot pickle '_io.TextIOWrapper' object")
 (#set! help "Keep the path or address and open it where it is used, or leave the attribute out in `__getstate__`."))

((attribute) @origin
 (#resolves-to? @origin "sys.stdout" "sys.stderr" "sys.stdin")
 (#set! breaks "deepcopy pickle send")
 (#set! what "the stream `{}`"))

((call) @origin
 (#calls? @origin "socket.socket" "sqlite3.connect" "mmap.mmap")
 (#set! breaks "deepcopy pickle send")
 (#set! what "what `{}` has opened")
 (#set! raises "TypeError: cannot pickle this object"))
