"""The guards as plain functions. Nothing here resolves a name or opens a connection."""

import pytest

from notifications.transports.base import GiveUp
from notifications.transports.providers.addresses import Guard
from notifications.transports.providers.webpush.transport import WebPush

pytestmark = pytest.mark.once

STRICT = Guard(())


@pytest.mark.parametrize(
    "host",
    [
        *(
            "127.0.0.1",
            "localhost",
            "LOCALHOST.",
            "a.localhost",
            "0.0.0.0",
            "2130706433",
            "0x7f.1",
            "0177.0.0.1",
        ),
        *("10.1.2.3", "172.16.0.9", "192.168.7.7", "169.254.7.7", "100.64.7.7", "192.0.0.77", "239.7.7.7"),
        *("[::1]", "[::]", "[fe80::7]", "[fc00::7]", "[fec0::7]", "[ff0e::7]", "[::127.0.0.1]"),
        *("[::ffff:10.1.2.3]", "[64:ff9b::10.1.2.3]", "[2002:a01:203::]"),
    ],
)
def test_private_address_is_refused_in_every_spelling(host):
    with pytest.raises(ValueError, match="private"):
        STRICT.check_url(f"https://{host}/hook")


@pytest.mark.parametrize(
    "url",
    [
        *("", "example.com/hook", "ftp://example.com", "https://", "https://[", "https://example.com:99999"),
        *(
            "http://example.com",
            "https://a:b@example.com",
            "https://example.com\\@a",
            "https://example.com/\r\nA: b",
        ),
    ],
)
def test_malformed_or_insecure_url_is_refused(url):
    with pytest.raises(ValueError, match=r"URL|HTTPS"):
        STRICT.check_url(url)


def test_public_addresses_need_https_and_no_private_company():
    public = ["11.22.33.44", "2a00:1:2:3::4"]
    lenient = Guard(("10.1.0.0/16",))

    STRICT.check_addresses(public, secure=True)
    lenient.check_addresses(["10.1.2.3"], secure=False)
    with pytest.raises(GiveUp, match="https_required"):
        lenient.check_addresses(public, secure=False)
    with pytest.raises(GiveUp, match="private_address"):
        lenient.check_addresses([*public, "10.2.0.1"], secure=True)


@pytest.mark.parametrize(
    ("host", "service"),
    [
        ("fcm.googleapis.com", "fcm.googleapis.com"),
        ("updates.push.services.mozilla.com:443", "push.services.mozilla.com"),
        ("WEB.push.apple.com", "push.apple.com"),
        ("wns2-am3p.notify.windows.com", "notify.windows.com"),
    ],
)
def test_browsers_push_services_are_known(host, service):
    assert WebPush().provider_of(f"https://{host}/x") == f"webpush:{service}"


@pytest.mark.parametrize(
    "endpoint",
    [
        "http://fcm.googleapis.com/x",
        "https://fcm.googleapis.com:8443/x",
        "https://fcm.googleapis.com.example.com/x",
        "https://fcm.googleapis.com@example.com/x",
        "https://example.com/fcm.googleapis.com",
        "https://notpush.apple.com/x",
    ],
)
def test_lookalikes_are_not(endpoint):
    with pytest.raises(ValueError, match=r"HTTPS|known push service|user name"):
        WebPush().provider_of(endpoint)
