"""The pages around the models. `benchmarks.model_jobs` times training and prediction in full."""

import secrets

from annotator.models import ExcludedName, Job, ModelKind
from benchmarks.wide.team import Team


def looking(team: Team) -> None:
    person = team.manager
    address = f"models/{team.project.versions.filter(kind=ModelKind.JOINT)[0].pk}/"
    for page in ("models/", "models/try/", address, f"{address}download/"):
        person.open(page)
    for endpoint in ("models/", "models/retraining/", address, f"{address}archive/"):
        person.read(endpoint)
    person.post("models/automatic/", after="")
    person.call("PUT", "models/retraining/", after=None)


def predicting(team: Team) -> None:
    person, text = team.manager, "据记录，甲公司控股乙公司，已经核实。"
    activation = f"models/{team.project.versions.filter(kind=ModelKind.JOINT)[0].pk}/activate/"
    for address, form in (
        ("models/predict/", {}),
        (activation, {}),
        ("models/try/", {"text": text}),
    ):
        person.post(address, **form)
        team.finish_jobs()
        person.call("POST", address, **form)
        team.finish_jobs()
    person.read(f"jobs/{Job.objects.latest('id').pk}/")


def starting_and_cancelling(team: Team) -> None:
    person = team.manager

    def unfinished() -> list[Job]:
        return list(Job.objects.filter(state__in=Job.UNFINISHED).order_by("-id"))

    for page, endpoint in (
        ("models/retrain/", "models/train/"),
        ("review/second-look/", "second-looks/"),
        ("distant/prepare/", "exports/distant/prepare/"),
    ):
        person.post(page)
        for job in unfinished():
            person.post(f"jobs/{job.pk}/cancel/")
        team.forget_jobs()
        person.call("POST", endpoint)
        for job in unfinished():
            person.call("POST", f"jobs/{job.pk}/cancel/")
        team.forget_jobs()


def distant_labelling(team: Team) -> None:
    person = team.manager
    person.post("distant/")
    team.finish_jobs()
    person.open("distant/")
    person.post("distant/exclude/", name=secrets.token_hex(4))
    person.post(f"distant/{ExcludedName.objects.latest('id').pk}/include/")
    person.call("POST", "excluded-names/", name=secrets.token_hex(4))
    person.read("excluded-names/")
    person.call("DELETE", f"excluded-names/{ExcludedName.objects.latest('id').pk}/")
    team.forget_jobs()


WALKS = (looking, predicting, starting_and_cancelling, distant_labelling)
