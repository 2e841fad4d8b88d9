import re

from django.core import serializers
from django.test import Client
from django.utils import timezone

from annotator.actions.accounts import reset_password
from annotator.models import Token


def reach(secret):
    return Client().get("/api/projects/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_a_token_is_shown_once_is_not_stored_and_works_until_revoked(first, second):
    [secret] = re.findall(r"tloom_\w+", first.post("/tokens/", {"name": "脚本", "days": 30}).text)
    assert secret not in first.get("/tokens/").text
    assert secret[6:-4] not in serializers.serialize("json", Token.objects.all())
    assert (reach(secret), reach(secret[:-1]), reach("")) == (200, 401, 401)
    token = Token.objects.get()
    assert token.used_at
    assert (token.expires_at - timezone.now()).days == 29

    assert second.post(f"/tokens/{token.pk}/revoke/").status_code == 404
    first.post(f"/tokens/{token.pk}/revoke/")
    assert reach(secret) == 401


def test_a_token_ends_with_its_time_its_account_and_its_membership(script, first, second, third):
    expired, disabled, removed = map(script, (first, second, third))
    first.user.tokens.update(expires_at=timezone.now())
    second.user.is_active = False
    second.user.save()
    third.user.memberships.all().delete()
    for own, status in ((expired, 401), (disabled, 401), (removed, 404)):
        own.get("status/", status)
    reset_password(None, third.user)
    removed.get("/api/projects/", 401)


def test_a_token_opens_no_page_and_so_makes_no_token(script, manager):
    script(manager).send("POST", "/tokens/", {}, 403)
    script(manager).get("/tokens/", 302)


def test_a_read_only_token_writes_nothing_and_sees_no_password_link(script, manager):
    added = script(manager).post("members/", 201, username="标注员甲", role="annotator")
    assert "/password/" in added["password_link"]
    reader = script(manager, read_only=True)
    assert "/password/" not in str(reader.get("members/"))
    assert "read-only" in reader.post("annotations/claim/", 403)["detail"]


def test_a_signed_in_browser_needs_the_csrf_token(manager):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(manager.user)
    assert browser.get("/api/projects/").status_code == 200
    assert browser.post("/api/projects/faults/annotations/claim/").status_code == 403
