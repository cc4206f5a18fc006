import pytest
from django.test import Client

from accounts.services import upsert_user
from notifications.services import notify
from notifications.tasks import drain
from tests.harness.machine import unique
from tests.site.people import PASSWORD


@pytest.fixture
def visitor(db):
    """From an address of its own, since limits outlive a test."""
    return Client(REMOTE_ADDR=f"2001:db8:{unique('a')[-4:]}::1")


@pytest.fixture
def ada(db):
    name = unique("ada")
    fields = {"username": "ada", "display_name": "Ada", "email": f"{name}@example.com", "password": PASSWORD}
    return upsert_user(user_id=name, fields=fields)[0]


@pytest.fixture
def as_ada(ada):
    client = Client()
    client.force_login(ada)
    return client


@pytest.fixture
def tell(ada):
    """Delivers a notification to Ada."""

    def tell(message=None, **fields):
        notify(**{"type": "system", "message": message, "recipients": [ada.id], **fields})
        drain()

    return tell
