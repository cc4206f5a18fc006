from django.urls import path

from notifications.api import categories, definition_sets, inbox, preferences, schedules, sends, tenants

urlpatterns = [
    path("notifications", inbox.NotificationsView.as_view()),
    path("notifications/batch", sends.BatchView.as_view()),
    path("notifications/retract", sends.RetractView.as_view()),
    path("notifications/unread_count", inbox.UnreadCountView.as_view()),
    *(path(f"notifications/{name}", view.as_view()) for name, view in inbox.ACTIONS.items()),
    path("notifications/<uuid:notification_id>", inbox.NotificationView.as_view()),
    path("notifications/<uuid:notification_id>/actions/<str:action>", inbox.ActionView.as_view()),
    path("sends", sends.SendsView.as_view()),
    path("sends/<str:send_id>", sends.SendView.as_view()),
    path("sends/<str:send_id>/cancel", sends.CancelView.as_view()),
    path("sends/<str:send_id>/replay", sends.ReplayView.as_view()),
    path("schedules", schedules.SchedulesView.as_view()),
    path("schedules/<str:key>", schedules.ScheduleView.as_view()),
    path("deliveries", sends.DeliveriesView.as_view()),
    path("preferences", preferences.PreferencesView.as_view()),
    path("mutes", preferences.MutesView.as_view()),
    path("mutes/<path:target>", preferences.MuteView.as_view()),
    path("appearance", tenants.AppearanceView.as_view()),
    path("tenants/<str:tenant_id>", tenants.TenantView.as_view()),
    path("categories", categories.CategoriesView.as_view()),
    path("categories/<str:key>", categories.CategoryView.as_view()),
    path("definitions", definition_sets.DefinitionsView.as_view()),
    path("types", preferences.TypesView.as_view()),
    path("types/<str:key>", preferences.TypeView.as_view()),
    path("types/<str:key>/preview", preferences.PreviewView.as_view()),
]
