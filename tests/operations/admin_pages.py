from django.contrib.admin.utils import quote
from django.urls import reverse


def url(model, view="changelist", pk=None):
    args = [] if pk is None else [quote(str(pk))]
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


def act(browser, model, action, *pks, **more):
    """Runs an action, and returns the text of the page that follows."""
    form = {"action": action, "_selected_action": list(pks), **more}
    return browser.post(url(model), form, follow=True).text


def found(browser, model, term):
    return [row.pk for row in browser.get(url(model), {"q": term}).context["cl"].result_list]
