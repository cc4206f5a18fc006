import pytest
from django.contrib.auth import get_user_model

from accounts.services import upsert_user
from tests.harness.machine import unique


def has_user(user_id):
    return get_user_model().objects.filter(pk=user_id).exists()


def test_orm_block_works_on_the_site_and_then_on_the_test_database_again(site, owner):
    ada = site.new_user()

    with site.orm():
        assert has_user(ada.id)
        assert not has_user(owner.pk)

    assert has_user(owner.pk)
    assert not has_user(ada.id)


def test_site_accepts_a_password_set_in_an_orm_block(any_site):
    name = unique("ada")
    credentials = {"username": name, "password": "change ringing 8"}
    with any_site.orm():
        upsert_user(user_id=name, fields=credentials)

    assert any_site.client(web=1).post("/auth/token", json=credentials).status_code == 200


def test_private_site_has_its_own_data_and_keeps_it_through_a_kill(site, start_site):
    private = start_site(workers=0)
    ada = private.new_user()

    private.webs[0].kill()
    assert not private.webs[0].is_ready()
    private.webs[0].start()

    assert private.api.post(f"/users/{ada.id}/tokens").status_code == 200
    assert site.api.post(f"/users/{ada.id}/tokens").status_code == 404


@pytest.mark.once
def test_site_that_cannot_start_shows_why(start_site):
    with pytest.raises(RuntimeError, match="BELFRY_SECRET_KEY"):
        start_site(workers=0, env={"BELFRY_SECRET_KEY": "short"})


def test_clients_carry_a_key_or_a_token(key_client, client_for, member):
    assert key_client.put("/api/v1/users/member", {"display_name": "Mem"}).status_code == 200
    assert client_for(member).put("/api/v1/users/member", {"display_name": "Mem"}).status_code == 403
