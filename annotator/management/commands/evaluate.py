import json
from typing import Any

from django.core.management import CommandParser

from annotator.actions.training import archives
from annotator.actions.training.evaluating import evaluate
from annotator.actions.training.requests import require_active_versions
from annotator.management.base import ProjectCommand, progress_bar
from annotator.management.scores import score_lines
from annotator.models import ModelKind, Project


class Command(ProjectCommand):
    help = "Score an active model on the validation and test passages as they are now."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--model", choices=ModelKind.values, default=ModelKind.JOINT)
        parser.add_argument("--json", action="store_true")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        [version] = require_active_versions(project, options["model"])
        with progress_bar() as progress:
            scores = evaluate(project, archives.load(version), progress)
        if options["json"]:
            report = {"model": version.kind, "version": version.number, **scores}
            self.stdout.write(json.dumps(report, ensure_ascii=False))
        else:
            self.stdout.write(f"{version.get_kind_display()}, version {version.number}")
            self.stdout.write("\n".join(score_lines(scores, in_full=True)))
