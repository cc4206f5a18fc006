from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat

from core.admin import ReadOnlyAdmin
from notifications.models import AddressRecipient, Envelope
from notifications.models.emails import id_for_address


@admin.register(AddressRecipient)
class AddressRecipientAdmin(ReadOnlyAdmin):
    list_display = ["id", "address", "send_id", "locale"]
    fields = ["address", "send_id", "locale", "timezone"]
    search_fields = ["=send", "=recipient_id"]
    search_help_text = "An email address, or the id of a send."

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[AddressRecipient], search_term: str
    ) -> tuple[QuerySet[AddressRecipient], bool]:
        term = id_for_address(search_term.strip()) if "@" in search_term else search_term
        return super().get_search_results(request, queryset, term)


@admin.register(Envelope)
class EnvelopeAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["id", "size"]
    fields = ["id", "fields", "files"]
    search_fields = ["=id"]
    search_help_text = "The id of a send."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Envelope]:
        return super().get_queryset(request).defer("attachments")

    @admin.display(description="Attachments")
    def files(self, envelope: Envelope) -> str:
        return ", ".join(f"{file['name']} ({filesizeformat(file['size'])})" for file in envelope.attachments)
