import runpy

import pytest

from config.env import BadSettingError
from config.settings import transports

pytestmark = pytest.mark.once


@pytest.fixture
def read(monkeypatch):
    def with_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(transports.__file__, run_name=transports.__name__)

    return with_variables


def test_mail_url_names_server_login_and_encryption(read):
    found = read(EMAIL_URL="smtp+tls://ada%40example.com:p%2Fw@mail.example.com")

    names = ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "TIMEOUT")
    assert [found[f"EMAIL_{name}"] for name in names] == [
        "mail.example.com",
        587,
        "ada@example.com",
        "p/w",
        True,
        10,
    ]


def test_staging_switch_stops_all_of_djangos_mail(read):
    assert "dummy" in read(EMAIL_URL="smtp://mail.example.com", BELFRY_OUTBOUND="off")["EMAIL_BACKEND"]


def test_sender_and_contact_follow_the_public_url(read):
    found = read(BELFRY_PUBLIC_URL="https://belfry.example.com/")

    assert found["BELFRY_PUBLIC_URL"] == "https://belfry.example.com"
    assert found["BELFRY_VAPID_SUBJECT"] == "mailto:belfry@belfry.example.com"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("EMAIL_URL", "mail.example.com"),
        ("EMAIL_URL", "smtp://"),
        ("EMAIL_URL", "smtp://mail.example.com:port"),
        ("BELFRY_PUBLIC_URL", "belfry.example.com"),
        ("BELFRY_PUBLIC_URL", "https://example.com/belfry"),
        ("BELFRY_INBOX_URL", "/inbox"),
        ("BELFRY_EMAIL_FROM", "Belfry"),
        ("BELFRY_VAPID_SUBJECT", "ada@example.com"),
        ("BELFRY_WEBHOOK_PRIVATE_NETWORKS", "true"),
        ("BELFRY_APNS_KEY_FILE", "key.p8"),
    ],
)
def test_bad_value_names_its_variable(read, name, value):
    with pytest.raises(BadSettingError, match=name):
        read(**{name: value})
