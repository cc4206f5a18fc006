"""Loaded into a server through PYTHONPATH. Writes each collection's generation and length to a file.

SIGUSR1 forces a full one.
"""

import gc
import os
import signal
import time

_file = os.open(f"{os.environ['GC_PAUSES']}.{os.getpid()}", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
_began = [0.0]


def _note(phase: str, details: dict[str, int]) -> None:
    if phase == "start":
        _began[0] = time.perf_counter()
    else:
        os.write(_file, b"%d %.1f\n" % (details["generation"], 1000 * (time.perf_counter() - _began[0])))


gc.callbacks.append(_note)
signal.signal(signal.SIGUSR1, lambda *_: gc.collect())
