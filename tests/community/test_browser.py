"""Two people at once, in Chromium."""

import re
from functools import partial
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from accounts.models import User
from community.pages.base import PAGE_SIZE
from community.services import groups, posts
from tests.harness import Site
from tests.site.axe import assert_accessible

pytestmark = pytest.mark.browser

MARKUP = '<img src=x onerror="alert(1)"></textarea><b>{{ 7 }}</b>'


@pytest.fixture(scope="module")
def town():
    """A site of its own, because every user shares the feed."""
    with Site(env={"BELFRY_COMMUNITY": "true"}) as site:
        yield site


@pytest.fixture
def cast(town):
    ada, grace = town.new_user("ada"), town.new_user("grace")
    with town.orm():
        ada.user, grace.user = (User.objects.get(id=each.id) for each in (ada, grace))
        club = groups.create_group(founder=ada.user, name="The club", private=True)
        groups.invite(inviter=ada.user, group=club, invitee=grace.user)
        groups.join(user=grace.user, group_id=club.id)
        post = posts.create_post(author=ada.user, text="For the club", group=club)
    return SimpleNamespace(ada=ada, grace=grace, club=club, post=post)


@pytest.fixture
def open_as(town, new_page):
    def open_as(person, where, **options):
        page = new_page(town, person, **options)
        page.goto(where if isinstance(where, str) else where.get_absolute_url())
        if options.get("java_script_enabled", True):
            expect(page.locator("body")).to_have_attribute("data-connection", "connected")
        return page

    return open_as


def write(page, label, text):
    box = page.get_by_role("textbox", name=label)
    box.fill(text)
    box.locator("xpath=..").get_by_role("button").click()
    expect(box).to_have_value("")


def delete(page, label):
    page.get_by_label(label).click()
    page.get_by_role("button", name="Yes, delete").click()


def content(page):
    return page.locator("#community")


@pytest.mark.embedded
@pytest.mark.production
def test_a_like_rings_the_authors_bell_and_an_unlike_takes_it_back(town, open_as):
    ada, grace = (open_as(town.new_user(name), "/") for name in ("ada", "grace"))
    write(ada, "Share something", "Like this one")
    like = grace.get_by_role("article").filter(has_text="Like this one").get_by_role("button", name="Like")
    seen = ada.get_by_role("article").filter(has_text="Like this one").get_by_role("button", name="Like")

    like.press("Enter")

    expect(ada).to_have_title(re.compile(r"^\(1\)"))
    expect(seen).to_have_accessible_name("Like 1")
    expect(like).to_have_attribute("aria-pressed", "true")
    expect(like).to_be_focused()

    like.press("Enter")

    expect(ada).to_have_title(re.compile(r"^Community"))
    expect(seen).to_have_accessible_name("Like")


def test_post_and_thread_update_live_keep_a_draft_and_equal_a_reload(cast, open_as):
    ada, grace = open_as(cast.ada, cast.post), open_as(cast.grace, cast.post)
    write(ada, "Write a comment", "The first comment")
    grace.locator("summary", has_text="Reply").click()
    grace.keyboard.type("Half a tho")

    write(ada, "Write a comment", "The second comment")
    expect(content(grace)).to_contain_text("The second comment")
    ada.locator(".comment time").first.click()
    expect(ada.get_by_role("heading", name="Thread")).to_be_visible()
    grace.keyboard.type("ught")
    grace.keyboard.press("Control+Enter")

    expect(ada.locator("#replies")).to_contain_text("Half a thought")
    delete(ada, "Delete reply")
    expect(content(grace)).to_contain_text("2 comments")
    write(ada, "Write a reply", "An answer")
    expect(content(grace)).to_contain_text("An answer")
    readers = [re.compile("Ada.* is also reading"), ""]  # from one of its threads
    expect(grace.locator(".live-line")).to_have_text(readers)
    live = content(grace).text_content().split()
    grace.reload()
    expect(grace.locator(".live-line")).to_have_text(readers)
    assert content(grace).text_content().split() == live


def test_the_reply_box_has_the_focus_before_another_key_can_arrive(town, cast, open_as):
    with town.orm():
        posts.add_comment(author=cast.ada.user, post=cast.post, text="First")
    page = open_as(cast.grace, cast.post)
    reply, box = page.locator("summary", has_text="Reply"), page.get_by_role("textbox", name="Write a reply")

    assert reply.evaluate("reply => (reply.click(), document.activeElement.ariaLabel)") == "Write a reply"

    page.keyboard.type("Half a tho")
    reply.click()
    expect(box).to_be_hidden()
    reply.press("Enter")
    page.keyboard.type("ught")
    expect(box).to_have_value("Half a thought")


def test_a_new_post_leaves_the_view_a_selection_and_an_open_menu_as_they_are(town, cast, open_as):
    def post(text):
        with town.orm():
            posts.create_post(author=cast.ada.user, text=text, group=cast.club)
        return text

    for number in range(12):
        post(f"Post {number}.")
    page = open_as(cast.ada, cast.club)
    reading = page.get_by_role("article").filter(has_text="Post 5.")
    reading.get_by_text("Post 5.").select_text()
    reading.evaluate("post => post.scrollIntoView({block: 'center'})")
    top = reading.bounding_box()["y"]

    expect(content(page)).to_contain_text(post("One more"))

    assert reading.bounding_box()["y"] == pytest.approx(top, abs=1)
    assert page.evaluate("String(getSelection())").strip() == "Post 5."

    reading.get_by_label("Delete post").click()
    expect(content(page)).to_contain_text(post("And another"))

    expect(reading.get_by_role("button", name="Yes, delete")).to_be_visible()
    expect(reading.get_by_label("Delete post")).to_be_focused()


def test_a_deleted_thread_stays_in_its_place_while_it_holds_a_draft(town, cast, open_as):
    def comment(text):
        with town.orm():
            return posts.add_comment(author=cast.ada.user, post=cast.post, text=text)

    doomed = [comment(text) for text in ("First", "Second", "Third")][:2]
    page = open_as(cast.grace, cast.post)
    page.locator("summary", has_text="Reply").nth(1).click()
    page.keyboard.type("Half a tho")

    with town.orm():
        for each in doomed:
            posts.remove_comment(comment=each)
    comment("Fourth")

    expect(page.locator(".comment p.lines")).to_have_text(["Second", "Third", "Fourth"])
    page.keyboard.type("ught")
    box = page.get_by_role("textbox", name="Write a reply")
    expect(box).to_have_value("Half a thought")

    box.clear()
    comment("Fifth")

    expect(page.locator(".comment p.lines")).to_have_text(["Third", "Fourth", "Fifth"])


def test_following_keeps_the_focus_on_that_person_and_a_half_typed_search(town, cast, open_as):
    town.new_user("zed", display_name="Kestrel B")
    page = open_as(cast.ada, "/people/?q=Kestrel")
    page.get_by_role("searchbox").fill("Half a na")
    town.new_user("abe", display_name="Kestrel A")
    button = page.get_by_role("listitem").filter(has_text="Kestrel B").get_by_role("button")

    button.press("Enter")

    expect(button).to_have_text("Unfollow")
    expect(content(page)).to_contain_text("Kestrel A")
    expect(page.get_by_role("searchbox")).to_have_value("Half a na")
    expect(button).to_be_focused()


def test_an_update_leaves_times_in_words_and_the_list_of_names_open(town, cast, open_as):
    page = open_as(cast.ada, cast.post)
    page.get_by_role("textbox", name="Write a comment").press_sequentially("Hello @gr")
    expect(page.get_by_role("option")).to_be_visible()

    with town.orm():
        posts.like(user=cast.grace.user, post=cast.post)

    expect(page.get_by_role("button", name="Like 1")).to_be_visible()
    assert re.fullmatch("now|.* ago", content(page).locator("time").inner_text())
    expect(page.get_by_role("option")).to_be_visible()


def test_mention_is_completed_by_keyboard_and_links_to_the_person(cast, open_as):
    page = open_as(cast.ada, cast.club)
    box = page.get_by_role("textbox", name="Share something")
    box.press_sequentially("Hello @gr")
    expect(page.get_by_role("option")).to_have_text([f"Grace @{cast.grace.username}"])
    assert_accessible(page)

    box.press("Enter")

    expect(box).to_have_value(f"Hello @{cast.grace.username} ")
    box.press("Control+Enter")
    page.get_by_role("link", name=f"@{cast.grace.username}").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Grace")
    page.get_by_role("link", name="Send a message").click()
    expect(page).to_have_url(re.compile(f"/chat/.*{cast.grace.id}"))


def test_an_open_post_disappears_when_access_is_lost_or_it_is_deleted(cast, open_as, new_page):
    new_page.allow("404")
    watching, other_window = open_as(cast.grace, cast.post), open_as(cast.grace, cast.club)
    author, authors_other = open_as(cast.ada, cast.club), open_as(cast.ada, cast.post)

    other_window.get_by_role("button", name="Leave").click()
    other_window.get_by_role("dialog").get_by_role("button", name="Leave").click()
    expect(content(watching)).to_contain_text("No longer here")
    expect(content(author)).to_contain_text("1 member")

    delete(author, "Delete post")
    expect(author.get_by_text("The post was deleted.")).to_be_visible()
    expect(content(authors_other)).to_contain_text("No longer here")


def test_offline_a_comment_is_kept_and_what_was_missed_arrives_afterwards(cast, open_as, new_page):
    new_page.allow("ERR_INTERNET_DISCONNECTED")
    ada, grace = open_as(cast.ada, cast.post), open_as(cast.grace, cast.post)
    grace.context.set_offline(True)
    box = grace.get_by_role("textbox", name="Write a comment")
    box.fill("Written in a tunnel")
    box.press("Control+Enter")
    expect(grace.get_by_text("Check your connection")).to_be_visible()
    write(ada, "Write a comment", "While you were away")

    grace.context.set_offline(False)

    expect(content(grace)).to_contain_text("While you were away")
    box.press("Control+Enter")
    expect(content(ada)).to_contain_text("Written in a tunnel")


def test_forms_work_without_javascript(cast, open_as):
    page = open_as(cast.grace, cast.post, java_script_enabled=False)

    page.get_by_role("button", name="Like").click()
    write(page, "Write a comment", "No script")
    page.locator("summary", has_text="Reply").click()
    page.get_by_role("textbox", name="Write a reply").fill("Still none")
    page.get_by_role("button", name="Send").click()

    expect(page.get_by_role("button", name="Like 1")).to_have_attribute("aria-pressed", "true")
    expect(content(page)).to_contain_text("2 comments")
    delete(page, "Delete comment")
    expect(content(page)).to_contain_text("No comments yet")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_pages_are_accessible_and_text_stays_text_within_the_layout(town, cast, open_as, scheme, width):
    odd = town.new_user("odd", display_name=f"{MARKUP} {'W' * 80}")
    text = f"{MARKUP} {'W' * 300} مرحبا بالعالم 🎉 https://example.com/{'x' * 100} @{odd.username}"
    with town.orm():
        author = User.objects.get(id=odd.id)
        group = groups.create_group(founder=author, name=MARKUP + "W" * 20, description=text[:300])
        groups.invite(inviter=author, group=group, invitee=cast.ada.user)
        post = posts.create_post(author=author, text=text, group=group)
        posts.create_post(author=author, text=text)
        posts.like(user=cast.ada.user, post=post)
        thread = posts.add_comment(author=cast.ada.user, post=post, text=text)
        posts.add_comment(author=author, post=post, parent=thread, text=text)
    page = open_as(cast.ada, cast.club, color_scheme=scheme, viewport={"width": width, "height": 800})
    assert_accessible(page)

    paths = ["/", "/groups/", f"/people/?q={odd.username}", f"/people/{odd.id}/"]
    for path in paths + [each.get_absolute_url() for each in (group, post, thread)]:
        page.goto(path)
        expect(content(page)).to_contain_text(MARKUP)
        expect(content(page).locator("img, b")).to_have_count(0)
        assert_accessible(page)


def test_the_groups_page_is_live_and_the_last_member_is_warned(town, cast, open_as):
    adas, graces = open_as(cast.ada, "/groups/"), open_as(cast.grace, "/groups/")
    adas.get_by_label("Name").fill("Half typed")

    graces.get_by_label("Name").fill("Handbells")
    graces.get_by_role("button", name="Create group").dblclick()
    expect(adas.get_by_role("link", name="Handbells")).to_have_count(1)
    with town.orm():
        secret = groups.create_group(founder=cast.grace.user, name="Surprise", private=True)
        groups.invite(inviter=cast.grace.user, group=secret, invitee=cast.ada.user)
    expect(adas.locator("#invited")).to_contain_text("Surprise")
    expect(adas.get_by_label("Name")).to_have_value("Half typed")
    for answer, left in [("Cancel", 1), ("Decline", 0)]:
        adas.locator("#invited").get_by_role("button", name="Decline").click()
        adas.get_by_role("dialog").get_by_role("button", name=answer).click()
        expect(adas.get_by_text("Surprise")).to_have_count(left)

    graces.goto(cast.club.get_absolute_url())
    graces.get_by_role("button", name="Leave").click()
    graces.get_by_role("dialog").get_by_role("button", name="Leave").click()
    expect(adas.locator(f"#group-{cast.club.id}")).to_contain_text("1 member")

    adas.goto(cast.club.get_absolute_url())
    adas.get_by_role("button", name="Leave").click()
    expect(adas.get_by_role("heading", level=1)).to_have_text("You are the last member of The club")
    assert_accessible(adas)
    adas.get_by_role("button", name="Leave for good").click()
    expect(adas.get_by_text("You left The club.")).to_be_visible()


def test_a_link_to_a_comment_finds_it_however_many_follow(town, cast, open_as):
    with town.orm():
        write = partial(posts.add_comment, author=cast.grace.user, post=cast.post)
        thread = write(text="First")
        reply = write(text="Wanted", parent=thread)
        for number in range(PAGE_SIZE):
            write(text=f"Later {number}", parent=thread)
            write(text=f"Other {number}")
    page = open_as(cast.ada, reply.get_absolute_url())
    expect(page.locator(".comment:target")).to_contain_text("Wanted")
    expect(page.get_by_role("link", name="Latest replies")).to_be_visible()

    # As the notifications of an earlier release have it.
    page.goto(f"{cast.post.get_absolute_url()}#comment-{thread.id}", wait_until="commit")
    expect(page.locator(".comment:target")).to_contain_text("First")


def test_each_comment_is_told_until_a_mute_that_a_stale_tab_leaves_alone(cast, open_as):
    stale, graces = open_as(cast.ada, "/settings/"), open_as(cast.grace, cast.post)
    inbox = open_as(cast.ada, "/inbox/?type=comment")

    for count, text in enumerate(("One", "Two"), start=1):
        graces.get_by_label("Write a comment").fill(text)
        graces.get_by_role("button", name="Comment", exact=True).dblclick()
        expect(inbox.locator("#inbox .inbox-item")).to_have_count(count)
        expect(graces.get_by_label("Write a comment")).to_have_value("")
    inbox.locator("#inbox .inbox-link").first.click()
    expect(inbox.locator(".comment:target")).to_contain_text("Two")

    cast.ada.api.patch("/preferences", json={"muted_types": ["comment"]}).raise_for_status()
    stale.get_by_label("Play a sound").check()
    stale.get_by_role("button", name="Save").click()
    expect(stale.get_by_label("Comments: Muted")).to_be_checked()
    expect(stale.get_by_label("Play a sound")).to_be_checked()


def test_a_member_is_invited_and_removed_and_keeps_nothing_of_the_group(town, cast, open_as):
    newcomer = town.new_user("cy", display_name="Cy O'Neil")
    with town.orm():
        groups.invite(inviter=cast.ada.user, group=cast.club, invitee=User.objects.get(id=newcomer.id))
    theirs = open_as(newcomer, "/inbox/", allow="status of 404")
    theirs.get_by_role("button", name="Accept").click()
    expect(theirs.get_by_role("heading", name="The club")).to_be_visible()
    with town.orm():
        secret = posts.create_post(author=cast.ada.user, text="A secret plan", group=cast.club)
    theirs.goto(secret.get_absolute_url())
    theirs.locator("#bell > summary").click()
    expect(theirs.locator("#bell")).to_contain_text("A secret plan")
    theirs.keyboard.press("Escape")
    theirs.evaluate("Object.defineProperty(document, 'hidden', {value: true})")

    founders = open_as(cast.ada, cast.club, viewport={"width": 360, "height": 700})
    founders.get_by_role("link", name="Members and invitations").click()
    assert_accessible(founders)
    founders.locator("li", has_text="Cy O'Neil").get_by_role("button", name="Remove").click()
    expect(founders.get_by_role("dialog")).to_contain_text("Remove Cy O'Neil?")
    founders.get_by_role("dialog").get_by_role("button", name="Remove").click()

    expect(theirs).to_have_title("No longer here · Belfry")
    expect(theirs.locator("#bell")).not_to_contain_text("A secret plan")
