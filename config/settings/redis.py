"""Redis, and what runs on it: the channel layer and Celery's broker."""

from typing import Any

from config.env import BadSettingError, Reader
from config.settings.base import BELFRY_EMBEDDED, REDIS_URL
from core.backends.redis_address import RedisAddress

env = Reader(__name__)

BELFRY_REDIS_PREFIX = env.text(
    "BELFRY_REDIS_PREFIX", "belfry", "Starts every key and channel, so that installations can share a Redis."
)
BELFRY_REDIS_TIMEOUT = env.seconds(
    "BELFRY_REDIS_TIMEOUT", 0.75, "How long to wait for Redis before going on without it."
)

CHANNEL_LAYERS: dict[str, dict[str, Any]]
# Acks are off, since they cost two round trips for each task. A task is only a nudge, and may be lost.
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"priority_steps": [0, 1, 2, 3], "ack_emulation": False}

if BELFRY_EMBEDDED:
    CHANNEL_LAYERS = {"default": {"BACKEND": "realtime.events.local_layer.LocalChannelLayer"}}
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT_OPTIONS |= {"polling_interval": 0.02}
else:
    try:
        _address = RedisAddress.parse(REDIS_URL)
    except ValueError:
        raise BadSettingError(
            "REDIS_URL",
            "must look like redis://host:6379/0 or sentinel://host1:26379,host2:26379/master-name/0.",
        ) from None
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {
                "hosts": [_address.layer_host(BELFRY_REDIS_TIMEOUT)],
                "prefix": f"{BELFRY_REDIS_PREFIX}:",
            },
        }
    }
    CELERY_BROKER_URL = _address.broker_url()
    CELERY_BROKER_TRANSPORT_OPTIONS |= _address.broker_options() | {
        "global_keyprefix": f"{BELFRY_REDIS_PREFIX}:celery:",
        "socket_connect_timeout": BELFRY_REDIS_TIMEOUT,
        "socket_timeout": 3,  # This is above the one second for which a worker blocks on an empty queue.
        "socket_keepalive": True,
        "max_retries": 0,
    }

# A task is only a nudge to look for due rows, so one that is lost costs a short delay and nothing else.
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_DEFAULT_QUEUE = "inbox"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
