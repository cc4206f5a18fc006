import pytest
from django.test import Client

from tests.messenger.talk import start_chat, visit


@pytest.fixture
def ada(site):
    return site.new_user("ada", display_name="Ada")


@pytest.fixture
def ben(site):
    return site.new_user("ben", display_name="Ben")


@pytest.fixture
def chat(ada, ben):
    return start_chat(ada, ben)


@pytest.fixture
def open_chat(new_page, site):
    return lambda person, chat, **options: visit(new_page(site, person, **options), f"/chat/{chat}/")


@pytest.fixture
def browser_of(db):
    """A logged-in test client, which is a browser without scripts."""

    def log_in(user):
        client = Client()
        client.force_login(user)
        return client

    return log_in
