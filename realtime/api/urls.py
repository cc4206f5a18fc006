from django.urls import path

from realtime.api import connections, kinds, presence, rooms, sync

urlpatterns = [
    path("sync", sync.SyncView.as_view()),
    path("events", rooms.EventBatchView.as_view()),
    path("rooms/<str:name>", rooms.RoomView.as_view()),
    path("rooms/<str:name>/members", rooms.MembersView.as_view()),
    path("rooms/<str:name>/events", rooms.EventsView.as_view()),
    path("rooms/<str:name>/presence", presence.RoomPresenceView.as_view()),
    path("room-kinds", kinds.KindsView.as_view()),
    path("room-kinds/<str:kind>", kinds.KindView.as_view()),
    path("users/<str:user_id>/rooms", rooms.UserRoomsView.as_view()),
    path("presence", presence.PresenceView.as_view()),
    path("connections", connections.ConnectionsView.as_view()),
    path("connections/<str:connection_id>", connections.ConnectionView.as_view()),
    path("users/<str:user_id>/connections", connections.UserConnectionsView.as_view()),
]
