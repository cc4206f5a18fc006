"""Run by `manage.py shell`. Times the two checks that come before any command, in milliseconds each."""

import json
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.conf import settings

from accounts.auth.tokens import authenticate_token, issue_tokens
from accounts.models import User
from core.throttling import limits

CHECKS = int(os.environ["CHECKS"])


def timed(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - began)


def check_limits(thread: int) -> list[float]:
    return [timed(partial(limits.spend, limit, f"{thread}.{number % 1000}")) for number in range(CHECKS)]


tokens = [issue_tokens(user)["access"] for user in User.objects.all()]
limit = limits.Limit("benchmark", burst=100, per_second=10)
times = {"token": [timed(partial(authenticate_token, token)) for token in tokens], "limit": check_limits(-1)}
threads = range(settings.BELFRY_SOCKET_THREADS)
with ThreadPoolExecutor(len(threads)) as pool:
    together = timed(lambda: list(pool.map(check_limits, threads))) / len(threads)
print(json.dumps(times | {"limit_rate": 1000 * CHECKS / together}))
