from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import reverse

from accounts import services
from accounts.auth import keys, login_list, revocation
from accounts.models import ApiKey, Block, EndedLogin, Erasure, Login, Scope, User
from accounts.people.mentions import users_named
from accounts.personal_data import exporting, privacy
from core.admin import LargeTableAdmin, ReadOnlyAdmin
from core.admin_forms import OnlyChangesAdmin
from core.errors import Invalid
from core.http import repeated_forms

_PROFILE = ["username", "display_name", "email", "phone", "avatar_url", "timezone", "locale"]
_ROLES = ("is_staff", "is_superuser", "groups", "user_permissions")


class _NamedForm(forms.ModelForm):
    def clean_username(self) -> str:
        """A mention or a login could not tell two names apart that differ only in their case."""
        username: str = self.cleaned_data["username"]
        others = User.objects.exclude(id=self.instance.id)
        if "username" in self.changed_data and (alike := users_named(username, others)):
            raise forms.ValidationError(f"Another user is named {alike[0].username}.")
        return username


class NewUserForm(_NamedForm):
    new_password = forms.CharField(
        label="Password",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Only for someone who logs in to Belfry's own site.",
    )

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        if password:
            services.check_password_for(User(), password, self.cleaned_data)
        return password


class UserForm(_NamedForm):
    password = auth_forms.ReadOnlyPasswordHashField(label="Password")


@admin.register(User)
class UserAdmin(LargeTableAdmin, auth_admin.UserAdmin):
    """Only a superuser may touch staff or roles: for anyone else that would be a way to become one."""

    form = UserForm
    add_form = NewUserForm
    add_form_template = None
    fieldsets = [
        (None, {"fields": ["id", *_PROFILE, "password", "is_active"]}),
        ("Roles", {"fields": _ROLES}),
        ("Times", {"fields": ["created_at", "last_login", "revoked_at"]}),
    ]
    add_fieldsets = [(None, {"fields": ["id", *_PROFILE, "new_password"]})]
    list_display = ["username", "id", "display_name", "email", "is_active", "is_staff", "created_at"]
    list_filter = ["is_active", "is_staff"]
    search_fields = ["=id", "username", "display_name", "email", "folded_username", "folded_name"]
    search_help_text = "An id, a username or an email, or a part of a name."
    ordering = ["username"]
    sortable_by = ["username", "id"]
    actions = ["deactivate", "activate", "log_out", "export", "erase"]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name == "user_permissions":  # Each permission's label names its content type.
            options["queryset"] = db_field.related_model.objects.select_related("content_type")
        return super().formfield_for_manytomany(db_field, request, **options)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        fixed = ["id", "created_at", "last_login", "revoked_at"] if obj else []
        if obj == request.user:  # Nobody can lock themselves out, so one superuser always remains.
            fixed += ["is_active", "is_staff", "is_superuser"]
        return fixed if request.user.is_superuser else [*fixed, *_ROLES]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        is_protected = obj is not None and (obj.is_staff or obj.is_superuser)
        return super().has_change_permission(request, obj) and (request.user.is_superuser or not is_protected)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def has_erase_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("accounts.delete_user")

    def has_export_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def offers(self, action: str, row: User) -> bool:
        return action != ("activate" if row.is_active else "deactivate")

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        columns = [*_PROFILE, "is_active", "is_staff", "is_superuser"]
        fields = {name: form.cleaned_data[name] for name in form.changed_data if name in columns}
        if password := form.cleaned_data.get("new_password"):
            fields["password"] = password
        services.upsert_user(user_id=obj.id, fields=fields)
        obj.refresh_from_db()

    @admin.action(description="Deactivate", permissions=["operate"])
    def deactivate(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        users = self._others(request, queryset)
        services.upsert_users(users={user.id: {"is_active": False} for user in users})
        self.report(request, users, "Deactivated")

    @admin.action(description="Activate", permissions=["operate"])
    def activate(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        users = self._others(request, queryset)
        services.upsert_users(users={user.id: {"is_active": True} for user in users})
        self.report(request, users, "Activated")

    @admin.action(description="Log out everywhere", permissions=["operate"])
    def log_out(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        users = self._others(request, queryset)
        revocation.revoke_all(user_ids=[user.id for user in users])
        self.report(request, users, "Logged out everywhere")

    @admin.action(description="Export data", permissions=["export"])
    def export(self, request: HttpRequest, queryset: QuerySet[User]) -> HttpResponseBase:
        users = self.selected(queryset)
        if len(users) != 1:
            raise Invalid("Select one user to export.")
        self.log_private_read(request, users)
        return exporting.as_response(users[0], filename="export.json")

    @admin.action(description="Erase", permissions=["erase"])
    def erase(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        users = self._others(request, queryset)
        warning = "These users and all that they wrote will be erased. It cannot be undone."
        self.confirm(request, users, warning)
        for user in users:
            privacy.erase_user(user=user)
            # The entry is under the id's digest, so that the admin's log does not keep the name.
            self.log_addition(request, Erasure(digest=privacy.digest_of(user.id)), "Erased")
        self.message_user(request, f"Erased: {len(users)}.")

    def _others(self, request: HttpRequest, queryset: QuerySet[User]) -> list[User]:
        users = self.selected(queryset)
        if request.user in users:
            raise Invalid("You are among the selected users. Leave yourself out.")
        self.protect_staff(request, [user.id for user in users])
        return users


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(OnlyChangesAdmin, auth_admin.GroupAdmin):
    pass


class ApiKeyForm(forms.ModelForm):
    scopes = forms.MultipleChoiceField(
        choices=[(scope.value, f"{scope.value}: {scope.label}") for scope in Scope],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked it has all scopes, later ones included.",
    )

    def clean_scopes(self) -> list[str] | None:
        return sorted(self.cleaned_data["scopes"]) or None


@admin.register(ApiKey)
class ApiKeyAdmin(LargeTableAdmin):
    form = ApiKeyForm
    list_display = ["name", "prefix", "allowed", "created_at", "last_used_at", "revoked_at"]
    list_filter = [("revoked_at", admin.EmptyFieldListFilter)]
    search_fields = ["name", "prefix"]
    ordering = ["-created_at"]
    actions = ["revoke"]

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["prefix", "created_at", "last_used_at", "revoked_at"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: ApiKey | None = None) -> bool:
        return False

    @admin.display(description="Scopes")
    def allowed(self, key: ApiKey) -> str:
        return "all" if key.scopes is None else ", ".join(key.scopes)

    def save_model(self, request: HttpRequest, obj: ApiKey, form: Any, change: bool) -> None:
        if change:
            keys.change_key(key=obj)
            return
        key, obj.secret = keys.create_key(name=obj.name, scopes=obj.scopes)  # type: ignore[attr-defined]
        obj.pk = key.pk
        obj.refresh_from_db()

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        """Shows the new key on a page. A message would travel in a cookie."""
        context = {**self.admin_site.each_context(request), "title": f"New key: {obj.name}", "key": obj}
        return repeated_forms.shown_once(
            TemplateResponse(request, "admin/belfry/new_key.html", context),
            then=reverse("admin:accounts_apikey_changelist"),
            note="That key was made already, and is shown once. If you missed it, revoke it and add another.",
        )

    @admin.action(description="Revoke", permissions=["operate"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[ApiKey]) -> None:
        chosen = self.selected(queryset)
        self.confirm(request, chosen, "These keys will stop working at once, for good.")
        for key in chosen:
            keys.revoke_key(key=key)
        self.report(request, chosen, "Revoked")


@admin.register(Block)
class BlockAdmin(ReadOnlyAdmin):
    list_display = ["id", "blocker", "blocked_user", "created_at"]
    fields = ["blocker", "blocked_user", "created_at"]
    search_fields = ["=blocker", "=blocked"]
    actions = ["lift"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Block]:
        return super().get_queryset(request).prefetch_related("blocked")

    @admin.display(description="Blocked")
    def blocked_user(self, block: Block) -> str:
        """Shows the blocked user, or only the id. An id that nobody has can be blocked too."""
        return str(getattr(block, "blocked", block.blocked_id))

    @admin.action(description="Lift the block", permissions=["operate"])
    def lift(self, request: HttpRequest, queryset: QuerySet[Block]) -> None:
        blocks = self.selected(queryset)
        self.protect_staff(request, [block.blocker_id for block in blocks])
        self.confirm(request, blocks, "Only whoever made a block can put it back.")
        for block in blocks:
            services.unblock(blocker=block.blocker, blocked_id=block.blocked_id)
        self.report(request, blocks, "Lifted")


@admin.register(Login)
class LoginAdmin(ReadOnlyAdmin):
    list_display = ["user", "platform", "created_at", "expires_at"]
    fields = ["user", "platform", "created_at", "expires_at"]
    search_fields = ["=user"]
    ordering = ["-expires_at"]
    actions = ["end"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Login]:
        return login_list.valid_logins()

    @admin.action(description="Log out", permissions=["operate"])
    def end(self, request: HttpRequest, queryset: QuerySet[Login]) -> None:
        chosen = self.selected(queryset)
        self.protect_staff(request, [login.user_id for login in chosen])
        for login in chosen:
            login_list.end(user=login.user, login_id=login.id)
        self.report(request, chosen, "Logged out")


@admin.register(EndedLogin)
class EndedLoginAdmin(ReadOnlyAdmin):
    list_display = ["id", "expires_at"]
    search_fields = ["=id"]
    ordering = ["-expires_at"]


@admin.register(Erasure)
class ErasureAdmin(ReadOnlyAdmin):
    list_display = ["digest", "requested_at", "unfinished_id"]
    search_fields = ["=digest"]
    search_help_text = "The id of an erased user."

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Erasure], search_term: str
    ) -> tuple[QuerySet[Erasure], bool]:
        term = search_term.strip()
        return (queryset.filter(pk__in=[term, privacy.digest_of(term)]) if term else queryset), False
