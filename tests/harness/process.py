import signal
import subprocess
from contextlib import suppress

from . import reaper
from .waiting import START_TIMEOUT, eventually


class Process:
    """A child with a log file, which can be stopped, broken and started again, and never outlives us."""

    # What ends it at once and leaves nothing behind.
    stop_signal = signal.SIGKILL

    def __init__(self, name, command, log_file, **popen_options):
        self.name = name
        self.command = [str(part) for part in command]
        self.log_file = log_file
        self.popen_options = popen_options
        self._popen = None
        self._watched = False
        self._log_start = 0
        log_file.touch()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *exception):
        self.stop()

    @property
    def pid(self):
        return self._popen.pid

    @property
    def running(self):
        return self._popen is not None and self._popen.poll() is None

    def log(self, since=0):
        """What it has written over all its starts, from the byte offset `since`."""
        with self.log_file.open("rb") as file:
            file.seek(since)
            return file.read().decode(errors="replace")

    def log_size(self):
        return self.log_file.stat().st_size

    def start(self, wait=True):
        if not self.running:
            self.kill()
            self._log_start = self.log_size()
            with self.log_file.open("ab") as log:
                self._popen = subprocess.Popen(
                    self.command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                    **self.popen_options,
                )
            reaper.watch(self.pid, self.stop_signal)
            self._watched = True
        if wait:
            self.wait_until_ready()
        return self

    def is_ready(self):
        return True

    def wait_until_ready(self):
        with suppress(AssertionError):
            eventually(lambda: not self.running or self.is_ready(), START_TIMEOUT)
            if self.running:
                return
        fate = "did not become ready" if self.running else f"exited with {self._popen.returncode}"
        raise RuntimeError(f"{self.name} {fate}:\n{self.log(self._log_start)}")

    def send_signal(self, number):
        self._popen.send_signal(number)

    def wait(self, timeout=START_TIMEOUT):
        """Wait for it to exit, and return its exit code."""
        return self._popen.wait(timeout)

    def terminate(self, wait=True, timeout=START_TIMEOUT):
        """Send SIGTERM, as a deploy would, and return the exit code."""
        self.send_signal(signal.SIGTERM)
        return self.wait(timeout) if wait else None

    def kill(self):
        """`kill -9` it and all its descendants."""
        if not self._watched:
            return
        self._signal_family(signal.SIGKILL)
        reaper.kill_group(self.pid)
        self.wait()
        reaper.forget(self.pid)
        self._watched = False

    def stop(self):
        if self.running:
            self.thaw()
            self.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.wait(10)
        self.kill()

    def restart(self):
        self.stop()
        return self.start()

    def freeze(self):
        """Stop it with SIGSTOP: its connections stay open and nothing answers."""
        self.send_signal(signal.SIGSTOP)  # First, so that it makes no new child meanwhile.
        self._signal_family(signal.SIGSTOP)

    def thaw(self):
        self._signal_family(signal.SIGCONT)

    def _signal_family(self, number):
        if self.running:
            reaper.signal_all(reaper.family(self.pid), number)
