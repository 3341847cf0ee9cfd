"""The admin as a GM's browser uses it, with JavaScript off."""

from html.parser import HTMLParser

from django.contrib.auth.models import Group, User
from django.test import Client


class _FormReader(HTMLParser):
    """What the page's main form would submit untouched."""

    def __init__(self):
        super().__init__()
        self.values, self._inside, self._select, self._textarea = {}, False, None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self._inside = given.get("id", "").endswith("_form")
        elif not self._inside or "disabled" in given:
            return
        elif tag == "input" and "name" in given and given.get("type") not in ("submit", "file"):
            if given.get("type") not in ("checkbox", "radio"):
                self.values[given["name"]] = given.get("value") or ""
            elif "checked" in given:
                self.values[given["name"]] = given.get("value", "on")
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and "selected" in given:
            self.values[self._select] = given["value"]
        elif tag == "textarea":
            self._textarea = given["name"]

    def handle_data(self, data):
        if self._textarea:
            self.values[self._textarea], self._textarea = data.strip(), None


def form_values(html):
    reader = _FormReader()
    reader.feed(html)
    return reader.values


def page_of(row):
    return f"{list_of(row)}{row.pk}/change/"


def list_of(model):
    return f"/admin/{model._meta.app_label}/{model._meta.model_name}/"


def errors(response):
    """The errors of a form that was shown again, by field."""
    assert response.status_code == 200, "the form was accepted"
    return {name: " ".join(found) for name, found in response.context["adminform"].form.errors.items()}


def table_errors(response):
    """The errors of each row of the form's table."""
    assert response.status_code == 200, "the form was accepted"
    return [row.errors for row in response.context["inline_admin_formsets"][0].formset]


class Admin(Client):
    """A member of "Game masters", and no more."""

    def __init__(self, *games, name="sidorovich", **options):
        super().__init__(**options)
        self.user = User.objects.create_user(name, is_staff=True)
        self.user.groups.add(Group.objects.get(name="Game masters"))
        self.user.games.add(*games)
        self.force_login(self.user)

    def text(self, url):
        response = self.get(url, follow=True)
        assert response.status_code == 200
        return response.getvalue().decode()

    def open_form(self, url):
        return form_values(self.text(url))

    def submit(self, url, opened=None, /, **typed):
        """A value of None unticks a box."""
        values = (opened or self.open_form(url)) | typed
        return self.post(url, {name: value for name, value in values.items() if value is not None})

    def save(self, url, opened=None, /, **typed):
        response = self.submit(url, opened, **typed)
        assert response.status_code == 302, errors(response)

    def run_action(self, action, *rows, **extra):
        chosen = {"action": action, "_selected_action": [row.pk for row in rows], **extra}
        return self.post(list_of(rows[0]), chosen, follow=True)
