import functools

from django.conf import settings

from realtime.leases.base import Leases
from realtime.leases.local import LocalLeases
from realtime.leases.shared import RedisLeases
from realtime.leases.shares import LocalShares, RedisShares, Share, Shares


@functools.cache
def leases() -> Leases:
    return LocalLeases() if settings.BELFRY_EMBEDDED else RedisLeases()


@functools.cache
def viewer_shares() -> Shares[Share]:
    return LocalShares() if settings.BELFRY_EMBEDDED else RedisShares("viewers", Share)
