from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.actions.training.fitting import Recipe, describe, train
from annotator.management.base import ProjectCommand, progress_bar
from annotator.management.scores import score_lines
from annotator.models import ModelKind, Project
from extraction.joint.settings import PRESETS


class Command(ProjectCommand):
    help = "Train a new version of one model, and score it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--model", required=True, choices=ModelKind.values)
        parser.add_argument("--preset", choices=PRESETS, help="default: fast, or accurate on a GPU")
        parser.add_argument("--encoder", help="a Hugging Face name or a folder (joint model only)")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument(
            "--continue",
            action="store_true",
            help="from the active joint model, where that is as good",
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        if not 0 <= options["seed"] < 2**32:
            raise CommandError(f"--seed is a number from 0 to {2**32 - 1}.")
        kind = ModelKind(options["model"])
        recipe = Recipe(
            kind, options["preset"], options["encoder"], options["seed"], options["continue"]
        )
        with progress_bar() as progress:
            version = train(project, None, recipe, progress)
        self.stdout.write(f"Trained in {version.seconds:.0f} s. {describe(version)}")
        self.stdout.write("\n".join(score_lines(version.scores)))
