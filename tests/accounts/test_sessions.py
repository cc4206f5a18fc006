"""Tokens that a backend issues for one session of its own product."""

from tests.harness.fixtures.cast import client_with


def test_ending_a_session_ends_its_tokens_and_no_others(key_client, owner, member):
    def issue(user, **body):
        return key_client.post(f"/api/v1/users/{user.id}/tokens", body).json()

    first = issue(owner, session="laptop")
    refreshed = key_client.post("/api/v1/auth/refresh", {"refresh": first["refresh"]}).json()
    ended = [first, refreshed, issue(owner, session="laptop")]
    others = [issue(owner, session="phone"), issue(owner), issue(member, session="laptop")]

    assert key_client.delete(f"/api/v1/users/{owner.id}/tokens?session=laptop").status_code == 204

    statuses = [client_with(tokens["access"]).get("/api/v1/me").status_code for tokens in ended + others]
    assert statuses == [401] * 3 + [200] * 3
    assert issue(owner, session="laptop")["error"]["code"] == "session_ended"


def test_a_token_is_not_issued_on_terms_that_would_be_ignored(key_client, owner):
    for body in ({"expires_in": 60}, {"session": None}, {"session": ""}):
        answer = key_client.post(f"/api/v1/users/{owner.id}/tokens", body)

        assert list(answer.json()["error"]["fields"]) == list(body)
