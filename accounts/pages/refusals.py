"""A Problem's message is English, and written for a programmer. Pages say it in their reader's words."""

from django.utils.translation import gettext as _

from core.errors import Problem


def refusals() -> dict[str, str]:
    """Returns the wording of each refusal on a page, by its code."""
    return {
        "rate_limited": _("That was too much at once. Wait a moment, then try again."),
        "too_many_logins": _("Too many wrong passwords. Wait a few minutes, then try again."),
        "suspended": _("This account is suspended. Ask whoever runs this site."),
        "too_many_blocks": _("You cannot block any more people. Unblock someone first."),
        "busy": _("The site is unavailable just now. Try again shortly."),
        "server_error": _("Please try again. If it keeps happening, tell whoever runs this site."),
        "unavailable": _("The site is unavailable just now. Try again shortly."),
    }


def reason(problem: Problem) -> str:
    """Returns the problem's wording without the name of the API's field, which means nothing on a page."""
    own = str(next(iter(problem.fields.values()))[0]) if problem.fields else problem.message
    return refusals().get(problem.code, own)
