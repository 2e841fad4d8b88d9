import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator.actions.members import add_member
from annotator.models import Role
from annotator.queries.accounts import first_account_link, password_link
from annotator.queries.projects import access_project
from tests.cast import PASSWORD, Person, make_project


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


@pytest.fixture
def administrator(project):
    person = Person(project, "administrator", None)
    User.objects.filter(pk=person.user.pk).update(is_superuser=True)
    return person


def sign_in(name, password=PASSWORD, address="127.0.0.1"):
    form = {"username": name, "password": password}
    return Client(REMOTE_ADDR=address).post(reverse("sign_in"), form).status_code


def change(administrator, person, what):
    address = reverse("change_account", args=[person.user.pk])
    return administrator.post(address, {"change": what}, follow=True).text


def test_guessing_locks_one_name_at_one_address_for_a_while(first, second):
    assert [sign_in("first", "guess") for _ in range(8)] == [200] * 7 + [429]
    assert sign_in("first") == 429
    assert (sign_in("second"), sign_in("first", address="127.0.0.2")) == (302, 302)
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("first") == 302


@pytest.mark.parametrize("name", ["a\0b", "名" * 400, ""])
def test_a_strange_name_is_simply_refused(db, name):
    assert sign_in(name) == 200


def test_changing_a_password_takes_the_old_one_and_signs_other_browsers_out(first):
    other = Client()
    other.force_login(first.user)
    new = {"new_password1": "another long phrase", "new_password2": "another long phrase"}
    first.post(reverse("change_password"), {"old_password": "guess", **new})
    assert sign_in("first") == 302
    first.post(reverse("change_password"), {"old_password": PASSWORD, **new})
    assert (sign_in("first"), sign_in("first", new["new_password1"])) == (200, 302)
    assert (first.get("/").status_code, other.get("/").status_code) == (200, 302)


def test_an_administrator_resets_a_password_and_only_they_see_the_link(
    administrator, manager, first, client
):
    for _ in range(8):
        sign_in("first", "guess")
    [link] = re.findall(r'value="(http[^"]+)"', change(administrator, first, "reset"))
    assert (sign_in("first"), first.get("/").status_code) == (200, 302)
    assert 'value="http' not in manager.open("members").text
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert sign_in("first") == 302


def test_an_account_that_is_switched_off_stays_out(administrator, first):
    change(administrator, first, "disable")
    assert (sign_in("first"), first.get("/").status_code) == (200, 302)
    change(administrator, first, "enable")
    assert sign_in("first") == 302


def test_an_administrator_cannot_lock_themselves_out(administrator):
    for what in ("reset", "disable", "demote"):
        assert "Only another administrator" in change(administrator, administrator, what)


def test_a_command_lets_a_forgetful_administrator_back_in(first, client, capsys):
    call_command("reset_password", "FIRST", "--administrator")
    [link] = re.findall(r"/password/\S+", capsys.readouterr().out)
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert client.get(reverse("accounts")).status_code == 200


def test_a_link_made_at_the_server_itself_has_the_address_that_colleagues_use(manager, settings):
    settings.URL = "http://office.test:8000"
    add_member(manager.project, None, "new", Role.ANNOTATOR)
    page = manager.get(manager.url("members"), headers={"Host": "127.0.0.1:8000"})
    assert 'value="http://office.test:8000/password/' in page.text


def test_a_kept_link_ends_when_the_account_comes_to_reach_further(project, administrator, client):
    user = add_member(project, None, "new", Role.ANNOTATOR).user
    for widen in (
        lambda: add_member(make_project("other"), None, "new", Role.ANNOTATOR),
        lambda: administrator.post(f"/accounts/{user.pk}/", {"change": "promote"}),
    ):
        user.refresh_from_db()
        link = password_link(user)
        assert client.get(link).status_code == 302
        widen()
        assert "has been used" in client.get(link).text


def test_a_site_without_an_administrator_says_how_to_get_one(first, capsys):
    call_command("setup")
    assert "--administrator" in capsys.readouterr().out


def test_a_sign_in_ends_with_its_time(manager):
    assert manager.get(manager.url("members")).status_code == 200
    Session.objects.update(expire_date=timezone.now())
    assert manager.get(manager.url("members")).status_code == 302


def test_the_quick_lookup_of_a_membership_gives_what_the_orm_does(project, reviewer):
    def values(member):
        rows = (member, member.project, member.project.ontology)
        return repr([{k: v for k, v in vars(row).items() if k != "_state"} for row in rows])

    quick = access_project(reviewer.user, project.slug, Role.REVIEWER)
    assert values(quick) == values(project.members.select_related("project__ontology").get())
