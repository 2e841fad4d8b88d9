from tests.cast import load, version
from tests.texts import BEARING, LEAK, PUMP, reports


def steps(person):
    return [step.view for step in person.open("dashboard").context["steps"]]


def test_a_managers_next_step_follows_the_loop(project, manager):
    assert steps(manager) == ["imports"]
    load(project, LEAK)
    assert steps(manager) == ["members", "label"]
    load(project, *reports())
    assert steps(manager) == ["members", "models", "label", "graph"]


def test_each_role_is_offered_only_its_own_work(project, first, second, reviewer):
    load(project, LEAK)
    assert steps(first) == ["label"]
    first.label(PUMP)
    second.label(BEARING)
    assert (steps(first), steps(reviewer)) == ([], ["adjudicate"])


def test_the_models_page_quotes_no_accuracy_from_the_sample(project, manager):
    version(project, "joint")
    figures = {
        "f1": 0.76,
        "precision": 0.76,
        "recall": 0.76,
        "triples": 17,
        "f1_interval": [0.6, 0.9],
    }
    project.versions.update(scores={"validation": figures, "test": None})
    assert "F1 0.76" in manager.open("models").text
    project.is_sample = True
    project.save()
    assert "0.76" not in manager.open("models").text


def test_with_a_model_and_no_proposals_the_manager_is_sent_for_more(project, manager):
    load(project, LEAK)
    version(project, "joint")
    project.versions.update(active=True)
    assert steps(manager) == ["models", "members", "label"]
    project.passages.update(joint_read=1)
    assert steps(manager) == ["imports", "members", "label"]
