"""The ASGI application. Importing it makes this process a web server."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from config.runtime.web_process import start  # noqa: E402

application = start()
