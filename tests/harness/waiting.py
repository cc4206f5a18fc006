import time

# Seconds. Generous, because only a failing test waits this long.
TIMEOUT = 20
START_TIMEOUT = 90


def eventually(condition, timeout=TIMEOUT, *, interval=0.05, message=None):
    """Call `condition` until it returns something true, and return that. A failed assert means "not yet"."""
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    while True:
        last_try = time.monotonic() >= deadline
        try:
            result = condition()
        except AssertionError:
            if last_try:
                raise
        else:
            if result:
                return result
            if last_try:
                raise AssertionError(f"{message or 'Condition not met'} after {timeout} s: got {result!r}")
        time.sleep(interval)
