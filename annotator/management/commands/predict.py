from typing import Any

from django.core.management import CommandParser

from annotator.actions.training.predicting import predict
from annotator.actions.training.requests import require_active_versions
from annotator.management.base import ProjectCommand, progress_bar
from annotator.models import Project


class Command(ProjectCommand):
    help = "Top up the review queue from the active models, unseen passages first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--all", action="store_true", help="read every unsettled passage")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        for version in require_active_versions(project):
            with progress_bar() as progress:
                summary = predict(project, None, version, progress, everything=options["all"])
            self.stdout.write(str(summary))
