"""Ends what this process started and removes its folders, however this process ends.

A small child reads orders from a pipe. The pipe closes when its parent is gone, even after `kill -9`.
"""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

_lock = threading.Lock()
_child = None


def watch(pid, stop_signal=signal.SIGKILL):
    _send("watch", pid, stop_signal)


def forget(pid):
    _send("forget", pid)


def remove_at_exit(folder):
    _send("remove", str(folder))


def family(pid):
    """A process and its descendants. Its group would not do: PostgreSQL's children leave theirs."""
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def signal_all(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def kill_group(pid):
    """Reaches the descendants that lost their parent."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def _send(*order):
    global _child
    with _lock:
        if _child is None:
            _child = subprocess.Popen(
                [sys.executable, "-P", __file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                text=True,
            )
            atexit.register(_finish)
        print(json.dumps(order), file=_child.stdin, flush=True)


def _finish():
    _child.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        _child.wait(10)


def _serve():
    watched, folders = {}, []
    for line in sys.stdin:
        match json.loads(line):
            case ["watch", pid, stop_signal]:
                with suppress(psutil.NoSuchProcess):
                    watched[pid] = psutil.Process(pid), stop_signal
            case ["forget", pid]:
                watched.pop(pid, None)
            case ["remove", folder]:
                folders.append(folder)

    for pid, (process, stop_signal) in reversed(watched.items()):
        if psutil.pid_exists(pid) and not process.is_running():
            continue  # The number now belongs to someone else's process.
        members = family(pid)
        signal_all(members, signal.SIGCONT)
        signal_all([process], stop_signal)
        if stop_signal != signal.SIGKILL:
            psutil.wait_procs([process], timeout=3)
        signal_all(members, signal.SIGKILL)
        kill_group(pid)
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _serve()
