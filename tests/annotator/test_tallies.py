from django.db import connection

from annotator.management.schema import bring_up_to_date
from annotator.models import Tally, triggers
from annotator.queries.status import status
from tests.cast import load, propose, version
from tests.texts import BEARING, LEAK, PUMP, reports


def stored():
    return set(Tally.objects.exclude(total=0).values_list("project_id", "name", "key", "total"))


def test_counting_afresh_gives_what_the_triggers_kept(project, reviewer):
    load(project, LEAK, *reports())
    passage = project.passages.get(text=LEAK)
    for kind in ("joint", "bag"):
        propose(project, version(project, kind), passage, PUMP, BEARING)
    assert status(project).proposals_pending == 2
    reviewer.judge(passage, PUMP, "accept")
    project.passages.filter(complete=True).update(split="validation")
    kept = stored()
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending
    triggers.remove()
    project.passages.update(waiting=7)
    Tally.objects.update(total=9)
    connection.check_constraints()
    triggers.install()
    assert (stored(), status(project).proposals_pending) == (kept, 1)


def test_the_next_command_puts_back_triggers_that_an_upgrade_left_out(project):
    connection.check_constraints()
    triggers.remove()
    load(project, LEAK)
    connection.check_constraints()
    bring_up_to_date()
    assert status(project).passages == 1
