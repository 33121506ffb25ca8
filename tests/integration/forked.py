"""Runs many small programs in one interpreter that has imported PyTorch once."""

import json
import os
import signal
import tempfile
from pathlib import Path

SECONDS = 120


def failure(action):
    """The exception that `action` raises, on one line, or None."""
    try:
        action()
    except Exception as error:
        return f"{type(error).__name__}: {' '.join(str(error).split())}"
    return None


def in_child(action, *arguments):
    """What `action` returns in a forked child with a scratch folder, or None if the child dies."""
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "result.json")
        child = os.fork()
        if child == 0:
            try:
                signal.alarm(SECONDS)
                os.chdir(scratch)
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
                result.write_text(json.dumps(action(*arguments)))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        return json.loads(result.read_text()) if result.exists() else None
