from collections import defaultdict
from html.parser import HTMLParser

from django.contrib.admin.utils import quote
from django.urls import reverse


def url(model, view="changelist", pk=None):
    args = [] if pk is None else [quote(str(pk))]
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


class _Fields(HTMLParser):
    """Reads what a browser would send for the page's main form."""

    def __init__(self):
        super().__init__()
        self.values, self.inside, self.select, self.textarea = defaultdict(list), False, None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, kind = given.get("name"), given.get("type")
        if tag == "form":
            self.inside = given.get("id", "").endswith("_form")
        elif not self.inside:
            return
        elif tag == "select":
            self.select = name
        elif tag == "option" and "selected" in given:
            self.values[self.select].append(given["value"])
        elif tag == "textarea":
            self.textarea = name
            self.values[name] = [""]
        elif tag == "input" and kind != "submit" and (kind != "checkbox" or "checked" in given):
            self.values[name].append(given.get("value") or ("on" if kind == "checkbox" else ""))

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        self.textarea = None


def opened(browser, model, pk=None):
    """Returns the fields of a row's form, or of the form for a new row."""
    fields = _Fields()
    fields.feed(browser.get(url(model, "add" if pk is None else "change", pk)).text)
    assert fields.values
    return dict(fields.values)


def save(browser, model, pk, /, **changes):
    """Opens a row's page, changes some fields and saves. An empty list unticks a box."""
    return browser.post(url(model, "change", pk), opened(browser, model, pk) | changes, follow=True)


def act(browser, model, action, *pks, **more):
    """Runs an action, and returns the text of the page that follows."""
    form = {"action": action, "_selected_action": list(pks), **more}
    return browser.post(url(model), form, follow=True).text


def found(browser, model, term):
    return [row.pk for row in browser.get(url(model), {"q": term}).context["cl"].result_list]
