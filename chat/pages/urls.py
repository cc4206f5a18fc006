from django.urls import include, path

from chat.pages import conversation, details, lists, messages, requests, search, starting

app_name = "chat"

_of_message = [
    path("", messages.info, name="message"),
    path("edit/", messages.edit, name="edit"),
    path("react/", messages.react, name="react"),
    path("delete/", messages.delete, name="delete"),
    path("hide/", messages.hide, name="hide"),
    path("act/", messages.act, name="act"),
    path("stop/", messages.stop, name="stop"),
    path("read/", messages.read, name="read"),
]

_of_chat = [
    path("", conversation.show, name="chat"),
    path("header/", conversation.header, name="header"),
    path("messages/", conversation.messages, name="messages"),
    path("send/", messages.send, name="send"),
    path("details/", details.show, name="details"),
    path("add/", starting.add_members, name="add"),
    path("rename/", details.rename, name="rename"),
    path("mute/", details.mute, name="mute"),
    path("archive/", details.archive, name="archive"),
    path("remove/", details.remove, name="remove"),
    path("role/", details.set_role, name="role"),
    path("accept/", requests.accept, name="accept"),
    path("decline/", requests.decline, name="decline"),
    path("block/", requests.block, name="block"),
    path("leave/", details.leave, name="leave"),
]

urlpatterns = [
    path("chat/", lists.home, name="home"),
    path("chat/list/", lists.rows, name="list"),
    path("chat/requests/", lists.set_aside, {"name": "requests"}, name="requests"),
    path("chat/archived/", lists.set_aside, {"name": "archived"}, name="archived"),
    path("chat/new/", starting.new_chat, name="new"),
    path("chat/people/", starting.people, name="people"),
    path("chat/search/", search.results, name="search"),
    path("chat/messages/<uuid:message_id>/", include(_of_message)),
    path("chat/<uuid:chat_id>/", include(_of_chat)),
]
