"""When a training may continue from the active joint extractor, and not start over."""

from annotator.actions.training import archives
from annotator.models import ModelVersion
from annotator.queries.training import Snapshot, active_version
from extraction.joint.model import JointModel
from extraction.joint.settings import JointSettings
from extraction.joint.training import learnable

MOST_GROWTH = 2  # times the triples of the last training that started over


def starting_point(
    version: ModelVersion, settings: JointSettings, data: Snapshot
) -> JointModel | None:
    """Notes its choice in the new `version`."""
    project = version.project
    active = active_version(project, version.kind)
    if active is None or (active.terms, active.preset) != (version.terms, version.preset):
        return None
    origin = active
    while origin.continued_from:
        origin = project.versions.get(kind=version.kind, number=origin.continued_from)
    is_same = version.trained_on == active.trained_on  # more of it would only be learned by heart
    if is_same or version.trained_on["triples"] > MOST_GROWTH * origin.trained_on["triples"]:
        return None
    # It would go on knowing a text that has since been deleted, or reserved for scoring.
    if not archives.training_texts(active) <= {example.text for example in data.labelled}:
        return None
    model = archives.read(active)
    assert isinstance(model, JointModel)
    if (model.schema, model.settings) != (
        learnable(project.catalogue.schema, data.labelled),
        settings,
    ):
        return None
    version.continued_from = active.number
    return model
