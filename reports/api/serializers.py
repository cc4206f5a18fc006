from rest_framework import serializers

from accounts.api.serializers import PersonSerializer
from core.api.fields import Id, Shape, Text
from core.api.paging import PageQuery
from notifications.api.serializers.fields import EntityKeySerializer
from reports.models import MAX_COMMENT_LENGTH, Outcome, ReportReason, ReportState


class Remark(Text):
    def __init__(self) -> None:
        super().__init__(max_length=MAX_COMMENT_LENGTH, default="", allow_blank=True, allow_null=True)

    def run_validation(self, data: object = serializers.empty) -> str:
        return super().run_validation(data) or ""


class NewReportSerializer(Shape):
    entity = EntityKeySerializer(help_text="A `message` must be one that you can see.")
    reason = serializers.ChoiceField(ReportReason.values)
    comment = Remark()


class ResolutionSerializer(Shape):
    outcome = serializers.ChoiceField(Outcome.values)
    note = Remark()


class ReportsQuery(PageQuery):
    state = serializers.ChoiceField(ReportState.values, required=False)


class ReportIdSerializer(Shape):
    id = serializers.UUIDField()


class ReportedEntitySerializer(Shape):
    type = Text()
    id = Id(allow_null=True, help_text="Null for an erased user.")


class ContextLineSerializer(Shape):
    author = PersonSerializer(allow_null=True, help_text="Null once the reported author is erased.")
    content = Text(allow_blank=True)
    written_at = serializers.DateTimeField()
    is_earlier_version = serializers.BooleanField()


class ReportedFileSerializer(Shape):
    name = Text()
    size = serializers.IntegerField()
    content_type = Text()
    url = Text(help_text="A path on this server. It needs the API key.")


class ReportSerializer(ReportIdSerializer):
    reporter = PersonSerializer(allow_null=True, help_text="Null once erased.")
    entity = ReportedEntitySerializer()
    reason = serializers.ChoiceField(ReportReason.values)
    comment = Text(allow_blank=True)
    author = PersonSerializer(allow_null=True)
    content = Text(allow_null=True, help_text="The text when it was reported. Null if Belfry had none.")
    context = ContextLineSerializer(many=True)  # type: ignore[assignment]
    attachments = ReportedFileSerializer(many=True)
    state = Text(help_text="`open` or `resolved`.")
    outcome = serializers.ChoiceField(Outcome.values, allow_null=True)
    note = Text(allow_blank=True)
    created_at = serializers.DateTimeField()
    resolved_at = serializers.DateTimeField(allow_null=True)
