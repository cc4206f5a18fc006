"""Run by `manage.py shell`. Times the two checks that come before any command, in milliseconds each."""

import json
import time
from collections.abc import Callable
from functools import partial

from accounts.models import User
from accounts.tokens import authenticate_token, issue_tokens
from core import limits


def timed(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - began)


tokens = [issue_tokens(user)["access"] for user in User.objects.all()]
limit = limits.Limit("benchmark", burst=100, per_second=10)
times = {
    "token": [timed(partial(authenticate_token, token)) for token in tokens],
    "limit": [timed(partial(limits.spend, limit, str(number % 1000))) for number in range(20_000)],
}
print(json.dumps(times))
