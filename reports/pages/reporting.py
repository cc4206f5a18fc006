"""The form for reporting a message, a post, a comment or a person."""

from contextlib import suppress

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from accounts.pages.base import go_back, posted, reader
from accounts.pages.refusals import reason
from accounts.selectors import describe_for
from accounts.services import block
from chat import markup
from core.errors import NotFound, RateLimited
from reports import evidence, services
from reports.models import MAX_COMMENT_LENGTH, ReportReason

_DAY = 24 * 3600


class ReportForm(forms.Form):
    reason = forms.ChoiceField(label=gettext_lazy("What is wrong?"), choices=ReportReason.choices)
    comment = forms.CharField(
        label=gettext_lazy("Anything to add?"),
        required=False,
        max_length=MAX_COMMENT_LENGTH,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    block = forms.BooleanField(label=gettext_lazy("Also block this person"), required=False)


@login_required
def page(request: HttpRequest, entity_type: str, entity_id: str) -> HttpResponse:
    user = reader(request)
    signer = signing.Signer(salt=f"reports.seen/{user.id}/{entity_type}/{entity_id}")
    found = _evidence(request, entity_type, entity_id, signer)
    if found is None or found.author_id == user.id or (found.is_gone and request.method != "POST"):
        raise NotFound(_("This has been deleted, or it is hidden from you."))
    author = User.objects.filter(id__in=[found.author_id]).first()
    person = describe_for(user, [author])[0] if author else None
    form, status = ReportForm(posted(request)), 200
    if form.is_valid():
        wants_block = form.cleaned_data.pop("block")
        try:
            services.create_report(
                reporter=user, entity={"type": entity_type, "id": entity_id}, found=found, **form.cleaned_data
            )
        except RateLimited as problem:
            form.add_error(None, reason(problem))
            status = problem.status
        else:
            messages.success(request, _("Thank you. The moderators have your report."))
            if wants_block and author and person:
                block(blocker=user, blocked=author)
                messages.success(
                    request,
                    _("%(name)s is blocked.") % {"name": person["display_name"] or person["username"]},
                )
            return go_back(request, "inbox")
    context = {
        "form": form,
        "author": person,
        "seen": signer.sign(found.author_id or ""),
        "evidence": found,
        "shown": markup.to_text(found.content) if entity_type == "message" else found.content,
        "is_person": entity_type == "user",
        "next": request.POST.get("next") or request.GET.get("next", ""),
        "days": round(settings.BELFRY_REPORT_RETENTION / _DAY),
    }
    return render(request, "reports/new.html", context, status=status)


def _evidence(
    request: HttpRequest, entity_type: str, entity_id: str, signer: signing.Signer
) -> evidence.Evidence | None:
    """The form names the author whom it showed, so a report outlives what went while it was being written."""
    with suppress(NotFound):
        if (found := evidence.gather(reader(request), entity_type, entity_id)).author_id:
            return found
    try:
        author = User.objects.filter(id=signer.unsign(request.POST.get("seen", ""))).first()
    except signing.BadSignature:
        return None
    return evidence.Evidence(author.id if author else None, is_gone=True)
