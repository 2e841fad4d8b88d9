import re

from django.contrib.auth.models import User
from django.urls import reverse

from annotator.actions.members import add_member
from annotator.models import Role
from annotator.queries.accounts import first_account_link
from tests.cast import PASSWORD, make_project


def test_htmx_is_told_of_an_expired_sign_in_and_not_redirected(first):
    first.logout()
    assert first.send("annotation", 1).status_code == 401


def test_the_first_account_link_works_once(db, client):
    link = first_account_link()
    assert client.get(reverse("welcome", args=["0" * 32])).status_code == 404
    client.post(link, {"username": "admin", "password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get().is_superuser
    assert client.get(link).status_code == 404


def test_a_new_member_sets_a_password_by_a_link_that_works_once(manager, client):
    page = manager.press("members", username="标注员甲", role=Role.ANNOTATOR)
    [link] = re.findall(r'value="(http[^"]+)"', page.text)
    form = client.get(link).url
    client.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert client.get(manager.url("dashboard")).status_code == 200
    assert "has been used" in client.get(link, follow=True).text


def test_a_manager_gets_no_link_into_another_projects_account(manager, outsider):
    add_member(make_project("other"), None, "invited", Role.MANAGER)
    for name in ("invited", "OUTSIDER"):
        page = manager.press("members", username=name, role=Role.ANNOTATOR)
    assert "/password/" not in page.text
    assert User.objects.count() == 3


def test_the_last_manager_stays(project, manager):
    manager.press("members", username="manager", role=Role.ANNOTATOR)
    page = manager.press("remove_member", project.members.get().pk)
    assert "needs a manager" in page.text
    assert project.members.get().role == Role.MANAGER


def test_only_managers_create_projects(first, manager):
    form = {"name": "供应链", "language": "zh", "annotators": 2, "preset": "supply-chain"}
    assert first.post(reverse("new_project"), form).status_code == 403
    addresses = [manager.post(reverse("new_project"), form).url for _ in range(2)]
    assert addresses == ["/p/project/", "/p/project-2/"]
