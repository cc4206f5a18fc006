import gettext
import re

import pytest
from django.utils.translation import templatize

from chat.services.chats import create_chat
from chat.services.messages import send_message
from tests.harness.fixtures.cast import make_user
from tests.harness.machine import unique

_TEXT = re.compile(r"""(?:\bgettext|\bngettext|\b_)\(\s*u?(['"])(.+?)\1""")


def test_the_messenger_follows_the_profiles_language(browser_of, owner, member):
    owner.locale = "de"
    owner.save()
    group = create_chat(creator=owner, member_ids=[member.id], title="Ringers")[0]

    page = browser_of(owner).get(f"/chat/{group.id}/").text

    assert "2 Mitglieder" in page
    assert 'data-max-length="10000"' in page


def test_pages_refuse_in_german_and_the_api_in_english(browser_of, client_for, member):
    owner = make_user(unique("owner"))  # with limits that no other test has used up
    owner.locale = "de"
    owner.save()
    group = create_chat(creator=owner, member_ids=[member.id], title="Ringers")[0]
    browser, message = browser_of(owner), send_message(sender=member, chat=group, content="Hello").message

    assert "Schreibe etwas oder" in browser.post(f"/chat/{group.id}/send/").context["error"]
    role = {"user": owner.id, "role": "member"}
    by_script = browser.post(f"/chat/{group.id}/role/", role, headers={"X-Fragment": "1"})
    assert "Eine Gruppe braucht eine Leitung" in by_script.text
    assert (
        "genau ein Emoji"
        in browser.post(f"/chat/messages/{message.id}/react/", {"add": "a"}, follow=True).text
    )
    assert "Send one emoji" in client_for(owner).put(f"/api/v1/messages/{message.id}/reactions/a").text


@pytest.mark.once
def test_the_compiled_german_has_every_text(settings):
    root = settings.BASE_DIR
    sources = [templatize(each.read_text()) for each in (root / "templates/messenger").iterdir()]
    sources += [each.read_text() for each in (root / "chat").glob("*/*.py")]
    used = {text for source in sources for _, text in _TEXT.findall(source)}

    german = gettext.translation("django", root / "chat/locale", ["de"])

    assert {"New chat", "Only you", "%(count)s member"} <= used
    assert [text for text in used if not {text, (text, 0)} & german._catalog.keys()] == []
