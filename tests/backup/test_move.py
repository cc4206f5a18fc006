import psycopg
import pytest

from tests.backup import life

pytestmark = pytest.mark.production


def test_an_embedded_site_moves_to_postgresql_whole(new_place):
    old, new = new_place(DATABASE_URL=None, REDIS_URL=None), new_place()
    old.workers.clear()
    key = old.manage("apikey", "create", "tests").stdout.strip()
    old.start()
    old.api = old.client(key)
    ada, chat, file = life.fill(old)
    before = life.view(old, ada, chat, file)
    epoch = old.connect(ada).connected["epoch"]
    move = ("move_to_postgresql", "--from", old.env["BELFRY_DATA_DIR"])

    assert "Stop it first" in new.manage(*move, check=False).stderr
    assert "Set DATABASE_URL" in old.manage(*move, check=False).stderr
    old.webs[0].terminate()
    assert "chat_message: 1" in new.manage(*move).stdout
    assert "has users already" in new.manage(*move, check=False).stderr

    with psycopg.connect(new.env["DATABASE_URL"]) as database:
        places = database.execute(
            "SELECT tableoid::regclass::text FROM notifications_notification"
        ).fetchall()
    assert len({place for (place,) in places if not place.endswith("default")}) == 2
    new.start()
    assert life.view(new, ada, chat, file) == before
    life.assert_carries_on(new, key, ada, chat, epoch)
