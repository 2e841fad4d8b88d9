"""The demo's project. A model wrote its text and all of its labels."""

from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.crypto import get_random_string

from annotator.actions.imports.files import ImportOptions, import_file
from annotator.actions.members import account_named, add_member
from annotator.actions.projects import create_project
from annotator.models import Project, Role
from ontology.spec import DEFAULT_PRESET, preset

SLUG = "sample"
ACCOUNTS = {
    "manager": Role.MANAGER,
    "reviewer": Role.REVIEWER,
    "annotator1": Role.ANNOTATOR,
    "annotator2": Role.ANNOTATOR,
}

_FILES = Path(__file__).parents[1] / "sample"
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


@transaction.atomic
def create_sample() -> tuple[Project, dict[str, str]]:
    """The project, and the passwords of the accounts that had to be made for it."""
    site_is_new = not User.objects.exists()
    sample = Project(slug=SLUG, name="装备供应链（示例）", language="zh", is_sample=True)
    project = create_project(sample, preset(DEFAULT_PRESET), None)
    passwords: dict[str, str] = {}
    for username, role in ACCOUNTS.items():
        user = account_named(username)
        if user.pk is None:
            passwords[username] = get_random_string(12, _UNMISTAKABLE)
            user.set_password(passwords[username])
            user.is_superuser = site_is_new and role == Role.MANAGER
            user.save()
        add_member(project, None, username, role)
    for name in ("settled.jsonl", "disputed.jsonl", "unlabelled.jsonl"):
        with (_FILES / name).open("rb") as file:
            import_file(project, None, file, name, ImportOptions())
    return project, passwords
