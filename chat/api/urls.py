from django.urls import path

from chat.api import attachments, chats, messages, streams

urlpatterns = [
    path("chats", chats.ChatsView.as_view()),
    path("chats/<str:chat_id>", chats.ChatView.as_view()),
    path("chats/<str:chat_id>/members", chats.MembersView.as_view()),
    path("chats/<str:chat_id>/members/<str:user_id>", chats.MemberView.as_view()),
    path("chats/<str:chat_id>/leave", chats.LeaveView.as_view()),
    path("chats/<str:chat_id>/accept", chats.AcceptView.as_view()),
    path("chats/<str:chat_id>/decline", chats.DeclineView.as_view()),
    path("chats/<str:chat_id>/read", chats.ReadView.as_view()),
    path("chats/<str:chat_id>/typing", chats.TypingView.as_view()),
    path("chats/<str:chat_id>/messages", messages.MessagesView.as_view()),
    path("chats/<str:chat_id>/notices", messages.NoticesView.as_view()),
    path("chats/<str:chat_id>/attachments", attachments.UploadView.as_view()),
    path("messages/search", messages.SearchView.as_view()),
    path("messages/<str:message_id>", messages.MessageView.as_view()),
    path("messages/<str:message_id>/append", streams.AppendView.as_view()),
    path("messages/<str:message_id>/stop", streams.StopView.as_view()),
    path("messages/<str:message_id>/actions/<str:action>", messages.ActionView.as_view()),
    path("messages/<str:message_id>/hide", messages.HideView.as_view()),
    path("messages/<str:message_id>/revisions", messages.RevisionsView.as_view()),
    path("messages/<str:message_id>/reactions/<str:emoji>", messages.ReactionView.as_view()),
    path("attachments/<str:attachment_id>", attachments.AttachmentView.as_view(), name="attachment"),
    path("attachments/<str:attachment_id>/thumbnail", attachments.ThumbnailView.as_view()),
    path("attachments/<str:attachment_id>/link", attachments.LinkView.as_view()),
    path("attachments/<str:attachment_id>/file", attachments.LinkedFileView.as_view(), name="linked_file"),
]
