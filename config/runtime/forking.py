"""Child processes, for `worker` and for `serve --workers`."""

import multiprocessing
import os
import sys
from multiprocessing.context import ForkContext
from urllib.request import getproxies_environment


def context() -> ForkContext:
    """Returns the context in which to fork.

    On macOS, Python asks the system for proxies unless a variable names one. That crashes a forked child.

    Any variable for proxies prevents the question, so one is set that means "none".
    """
    if sys.platform == "darwin" and not getproxies_environment():
        os.environ["no_proxy"] = "*"
    return multiprocessing.get_context("fork")
