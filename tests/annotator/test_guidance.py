"""Pages that tell a newcomer what to do next."""

from django.test import Client
from django.urls import reverse

from annotator.models import Role
from tests.cast import PASSWORD, load, make_project, version
from tests.texts import LEAK, PUMP, record


def test_signing_in_leads_to_ones_only_project(first):
    first.user.set_password(PASSWORD)
    first.user.save()

    def landing():
        return Client().post(reverse("sign_in"), {"username": "first", "password": PASSWORD}).url

    assert landing() == first.url("dashboard")
    make_project("second").members.create(user=first.user, role=Role.ANNOTATOR)
    assert landing() == reverse("projects")


def test_a_link_that_colleagues_cannot_open_says_so(project, manager, settings):
    manager.send("members", username="新人", role=Role.ANNOTATOR.value)

    def members():
        return manager.get(manager.url("members"), headers={"Host": "localhost"}).text

    assert "this computer only" in members()
    settings.URL = "http://graphs.example"
    assert "this computer only" not in members()


def test_the_models_ask_for_text_when_all_of_it_is_labelled(project, manager):
    load(project, record(LEAK, PUMP), split="train")
    version(project, "joint")
    page = manager.get(manager.url("models")).text
    assert ("Import more text" in page, "Find more proposals" in page) == (True, False)
    load(project, "阀门卡滞。", split="train")
    page = manager.get(manager.url("models")).text
    assert ("Import more text" in page, "Find more proposals" in page) == (False, True)


def test_a_download_is_named_for_the_project(project, manager):
    project.name = "采购/法规"
    project.save()
    header = manager.get(manager.url("export", "csv"))["Content-Disposition"]
    assert header == "attachment; filename*=utf-8''%E9%87%87%E8%B4%AD%E6%B3%95%E8%A7%84.csv"
