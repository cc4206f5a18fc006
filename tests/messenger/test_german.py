import gettext
import re

import pytest
from django.utils.translation import templatize

from chat.services.chats import create_chat

_TEXT = re.compile(r"""(?:\bgettext|\bngettext|\b_)\(u?(['"])(.+?)\1""")


def test_the_messenger_follows_the_profiles_language(browser_of, owner, member):
    owner.locale = "de"
    owner.save()
    group = create_chat(creator=owner, member_ids=[member.id], title="Ringers")[0]

    page = browser_of(owner).get(f"/chat/{group.id}/").text

    assert "2 Mitglieder" in page
    assert 'data-max-length="10000"' in page


@pytest.mark.once
def test_the_compiled_german_has_every_text(settings):
    root = settings.BASE_DIR
    sources = [templatize(each.read_text()) for each in (root / "templates/messenger").iterdir()]
    sources += [each.read_text() for each in (root / "chat/pages").glob("*.py")]
    used = {text for source in sources for _, text in _TEXT.findall(source)}

    german = gettext.translation("django", root / "chat/locale", ["de"])

    assert {"New chat", "Only you", "%(count)s member"} <= used
    assert [text for text in used if not {text, (text, 0)} & german._catalog.keys()] == []
