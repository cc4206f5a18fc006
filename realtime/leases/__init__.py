import functools

from django.conf import settings

from realtime.leases.base import Leases
from realtime.leases.local import LocalLeases
from realtime.leases.shared import RedisLeases


@functools.cache
def leases() -> Leases:
    return LocalLeases() if settings.BELFRY_EMBEDDED else RedisLeases()
