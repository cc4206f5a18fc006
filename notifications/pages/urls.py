from django.urls import path

from notifications.pages import channels, devices, inbox, preferences, quiet, undelivered

urlpatterns = [
    path("inbox/", inbox.page, name="inbox"),
    path("inbox/read-all/", inbox.read_all, name="inbox-read-all"),
    path("inbox/selected/", inbox.act_on_selected, name="inbox-selected"),
    path("inbox/undo/", inbox.undo, name="inbox-undo"),
    path("inbox/seen/", inbox.seen, name="inbox-seen"),
    path("inbox/<uuid:notification_id>/", inbox.act, name="inbox-item"),
    path("inbox/<uuid:notification_id>/open/", inbox.follow, name="inbox-open"),
    path("settings/", preferences.notifications, name="settings"),
    path("settings/channels/", channels.try_out, name="channels"),
    path("settings/privacy/", preferences.privacy, name="privacy"),
    path("settings/quiet/", quiet.page, name="quiet"),
    path("settings/quiet/pause/", quiet.pause, name="pause"),
    path("settings/quiet/unmute/", quiet.unmute, name="unmute"),
    path("settings/undelivered/", undelivered.page, name="undelivered"),
    path("settings/devices/", devices.page, name="devices"),
    path("settings/devices/log-out/", devices.end_login, name="end-login"),
    path("settings/devices/disconnect/", devices.disconnect, name="disconnect"),
    path("settings/devices/remove-push/", devices.remove_push, name="remove-push-device"),
    path("settings/devices/log-out-others/", devices.log_out_others, name="log-out-others"),
]
