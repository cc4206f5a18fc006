from django.urls import path

from accounts.api import auth, logins, me, tokens, users

urlpatterns = [
    path("auth/token", auth.TokenView.as_view()),
    path("auth/refresh", auth.RefreshView.as_view()),
    path("auth/logout", auth.LogoutView.as_view()),
    path("me", me.MeView.as_view()),
    path("logins", logins.LoginsView.as_view()),
    path("logins/<str:login_id>", logins.LoginView.as_view()),
    path("blocks", me.BlocksView.as_view()),
    path("blocks/<str:user_id>", me.BlockView.as_view()),
    path("users/bulk", users.BulkUsersView.as_view()),
    path("users/<str:user_id>", users.UserView.as_view()),
    path("users/<str:user_id>/tokens", tokens.UserTokensView.as_view()),
    path("users/<str:user_id>/export", users.UserExportView.as_view()),
]
