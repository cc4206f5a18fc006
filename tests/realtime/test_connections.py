from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import before_marker, eventually
from tests.realtime.stage import connections_of


def test_sixth_socket_closes_the_oldest_on_whichever_server(site):
    ada = site.new_user()
    sockets = [site.connect(ada, web=number % 2) for number in range(6)]

    assert sockets[0].expect_close() == 4501
    assert before_marker(site, sockets[1]) == []
    assert [socket.next()["event"] for socket in sockets[2:]] == ["marker"] * 4


def test_limit_holds_when_many_connect_at_once(site):
    ada = site.new_user()
    sockets = [site.socket(web=number % 2) for number in range(12)]

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda socket: socket.send("auth", {"token": ada.token}), sockets))

    eventually(lambda: sum(socket.close_code == 4501 for socket in sockets) == 7)
    assert len(connections_of(site, ada)) == 5


def test_reconnecting_client_gives_up_its_own_dead_link_and_nobody_elses(site):
    ada, bob = site.new_user("ada"), site.new_user("bob")
    sockets = [site.connect(ada) for _ in range(5)]

    site.connect(bob, replaces=sockets[0].connected["connection_id"])
    site.connect(ada, web=1, replaces=sockets[3].connected["connection_id"])

    assert sockets[3].expect_close() == 4501
    assert before_marker(site, sockets[0]) == []


def test_full_server_refuses_others_but_lets_a_user_replace_their_own(strict_site):
    ada, bob, eve = (strict_site.new_user(name) for name in ("ada", "bob", "eve"))
    own = [strict_site.connect(ada) for _ in range(5)]
    others = [strict_site.connect(bob) for _ in range(3)]

    for person in (eve, bob):
        refused = strict_site.socket()
        refused.send("auth", {"token": person.token})
        assert (refused.expect("error")["data"]["status"], refused.expect_close()) == (503, 4004)
    strict_site.connect(ada)

    assert own[0].expect_close() == 4501
    assert strict_site.api.get("/connections").json()["total_connections"] == 8
    others[0].close()
    eventually(lambda: len(connections_of(strict_site, bob)) == 2)
    strict_site.connect(eve)


def test_unauthenticated_sockets_count_toward_capacity(strict_site):
    waiting = [strict_site.socket() for _ in range(8)]

    assert strict_site.socket().expect_close() == 4004
    assert {socket.expect_close() for socket in waiting} == {4006}


def test_connections_are_listed_across_servers(site):
    ada = site.new_user()
    phone = site.connect(ada, headers={"User-Agent": "Mozilla/5.0 (iPhone; like Mac OS X) Mobile"})
    site.connect(ada, web=1, device="desktop", platform="Tiles 3")

    overview = site.api.get("/connections").json()

    assert overview["by_user"][ada.id] == 2
    assert overview["total_connections"] == sum(overview["by_server"].values())
    assert (len(overview["by_server"]), overview["unanswered"]) == (len(site.webs), [])
    assert (overview["max_connections"], overview["max_connections_per_user"]) == (10_000, 5)
    newest, oldest = connections_of(site, ada)
    assert (newest["device"], newest["platform"], newest["rooms"]) == ("desktop", "Tiles 3", [ada.room])
    assert (oldest["device"], oldest["platform"], oldest["id"]) == (
        "mobile",
        "iOS",
        phone.connected["connection_id"],
    )


def test_one_connection_or_one_user_can_be_disconnected(site):
    ada = site.new_user()
    first, second, third = (site.connect(ada, web=web) for web in (1, 0, 1))
    path = f"/connections/{first.connected['connection_id']}"

    assert site.new_user("outsider").api.delete(path).status_code == 404
    assert ada.api.delete(path).json()["disconnected"] == 1
    assert first.expect_close() == 4502
    assert site.api.delete(f"/users/{ada.id}/connections?reconnect=true").json()["disconnected"] == 2
    assert (second.expect_close(), third.expect_close()) == (4005, 4005)


@pytest.mark.production
def test_server_that_does_not_answer_is_named(start_site):
    site = start_site(web=2, workers=0, env={"BELFRY_ASK_TIMEOUT": 1})
    frozen = site.connect(site.new_user(), web=1).connected["connection_id"].rpartition(".")[0]
    eventually(lambda: frozen in site.api.get("/connections").json()["by_server"])

    site.webs[1].freeze()

    overview = site.api.get("/connections").json()
    assert (overview["unanswered"], overview["complete"]) == ([frozen], False)
