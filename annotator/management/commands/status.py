import json
from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from annotator.actions.agreement import agreement
from annotator.management.base import ProjectCommand
from annotator.models import Project
from annotator.queries.agreement import by_pair
from annotator.queries.status import status


class Command(ProjectCommand):
    help = "Show how far a project has come."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        counts = asdict(status(project))
        pairs = by_pair(agreement(project))
        if options["json"]:
            self.stdout.write(json.dumps({**counts, "agreement": pairs}, ensure_ascii=False))
            return
        for name, count in counts.items():
            self.stdout.write(f"{name.replace('_', ' '):<20}{count:>9,}")
        for pair in pairs:
            if pair["triple_f1"] is not None:
                line = "{annotators[0]} and {annotators[1]}: triple F1 {triple_f1:.3f}"
                self.stdout.write(f"{line} on {{passages}} passages".format_map(pair))
