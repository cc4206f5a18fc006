import logging

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from belfry_client import BelfryError
from belfry_client.django import configuration, sessions

logger = logging.getLogger("belfry_client")

_TIMEOUT = 5


@require_safe
@never_cache
def token(request: HttpRequest) -> JsonResponse:
    """Answers with a token for whoever is logged in. It also brings their profile in Belfry up to date."""
    if not request.user.is_authenticated:
        return JsonResponse({"error": "Nobody is logged in."}, status=401)
    belfry = configuration.client().with_options(timeout=_TIMEOUT, retries=0)  # The browser tries again.
    profile = dict(configuration.profile_of(request.user))
    user_id = profile.pop("id")
    try:
        belfry.users.put(user_id, **profile)
        return sessions.answer_with_token(request, belfry, str(user_id))
    except BelfryError as error:
        if error.code == "inactive_user":
            return JsonResponse({"error": "This user is deactivated in Belfry."}, status=403)
        logger.error("Belfry gave no token for the user %s. %s", user_id, error)
        return JsonResponse({"error": "Belfry gave no token."}, status=503)


token.login_required = False  # type: ignore[attr-defined]  # for LoginRequiredMiddleware, which would redirect
