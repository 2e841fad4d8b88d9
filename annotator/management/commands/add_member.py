from typing import Any

from django.core.management import CommandParser

from annotator.actions.members import add_member
from annotator.management.base import ProjectCommand
from annotator.models import Project, Role
from annotator.queries.accounts import password_link, site_address


class Command(ProjectCommand):
    help = "Add someone to a project, or change their role. Creates a missing account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--role", required=True, choices=[role.name.lower() for role in Role])

    def run(self, project: Project, options: dict[str, Any]) -> None:
        user = add_member(project, None, options["user"], Role[options["role"].upper()]).user
        self.stdout.write(f"{user.username} is now {options['role']} in {project.slug}.")
        if not user.has_usable_password():
            self.stdout.write(f"They set their password at {site_address()}{password_link(user)}")
