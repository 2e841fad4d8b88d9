import json

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError

from annotator.actions import sample
from annotator.actions.training.requests import retrain
from annotator.models import Job, ModelKind, Project
from annotator.site.management.commands import serve


class Command(serve.Command):
    help = "Like serve, with a sample project and accounts."

    def prepare(self, address: str) -> list[str]:
        remembered = settings.HOME / "demo-passwords.json"
        project = Project.objects.filter(slug=sample.SLUG).first()
        if project is None:
            project, passwords = sample.create_sample()
            remembered.touch(mode=0o600)
            remembered.write_text(json.dumps(passwords))
        elif not project.is_sample:
            raise CommandError(f"One of your own projects is called “{sample.SLUG}”. Use serve.")
        else:
            earlier = json.loads(remembered.read_text()) if remembered.exists() else {}
            passwords = {
                user.username: earlier[user.username]
                for user in User.objects.filter(username__in=earlier)
                if user.check_password(earlier[user.username])
            }

        trained = project.versions.filter(kind=ModelKind.JOINT).exists()
        if not trained and not project.jobs.filter(state__in=Job.UNFINISHED).exists():
            retrain(project, None)
        return [
            "Sign in as:",
            *(
                f"  {name:<12}{passwords.get(name, '(its own password)')}"
                for name in sample.ACCOUNTS
            ),
            "A model wrote and labelled the sample's text.",
        ]
