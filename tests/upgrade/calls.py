"""REST calls that must succeed."""

from tests.harness import eventually


def ok(response):
    __tracebackhide__ = True
    request = response.request
    assert response.is_success, f"{request.method} {request.url} gave {response.status_code}: {response.text}"
    return response.json() if response.content else None


def listed(api, path, **filters):
    """The results of all pages."""
    page = ok(api.get(path, params={"limit": 100, **filters}))
    results = page["results"]
    while page["next"]:
        page = ok(api.get(page["next"]))
        results += page["results"]
    return results


def inbox(person, **filters):
    return listed(person.api, "/notifications", **filters)


def finished(site, send_id):
    """Waits until the send is done, and returns it."""

    def done():
        send = ok(site.api.get(f"/sends/{send_id}"))
        assert send["status"] == "done", send
        return send

    return eventually(done, interval=0.02)


def deliver(site, **send):
    return finished(site, ok(site.api.post("/notifications", json=send))["id"])


def outcomes(site, **filters):
    return [(each["state"], each["reason"]) for each in listed(site.api, "/deliveries", **filters)]
