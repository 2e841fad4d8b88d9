"""A project with rows in most tables, for the tests that must hold of any table."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotator.actions.distant import exclude_name, relabel
from annotator.models import Role
from annotator.queries.tables import all_tables, file_names
from extraction.types import no_progress
from tests.cast import Person, load, make_project, version
from tests.texts import BEARING, LEAK, PUMP, fault, record, spo

STUCK = "阀门卡滞🚗。"


def busy_project(slug):
    """Returns its manager."""
    project = make_project(slug)
    manager = Person(project, f"{slug}-manager", Role.MANAGER)
    for text in (LEAK, LEAK + "！"):
        load(project, record(text, PUMP, annotator=f"{slug}-a"))
        load(project, record(text, BEARING, annotator=f"{slug}-b"))
    manager.settle(project.passages.earliest("id"), BEARING)
    load(project, "轴承又磨损。")
    manager.send("skip", manager.claim().pk, comment="不懂")
    load(
        project, {"text": STUCK, "spo_list": [spo(STUCK, fault(STUCK, "阀门", "卡滞"), score=0.7)]}
    )
    manager.judge(project.passages.get(text=STUCK), fault(STUCK, "阀门", "卡滞"), "accept")
    version(project, "joint").archive.save(f"{slug}.zip", ContentFile(slug.encode() * 100))
    exclude_name(project, manager.user, "故障")
    fact = project.facts.earliest("id")
    ends = {"head": fact.head, "relation": fact.relation, "tail": fact.tail}
    project.rulings.create(claim=fact.claim, holds=True, **ends)
    project.edits.create(kind="keep_apart", entity=fact.head, other=fact.tail)
    project.uploads.create(user=manager.user, name="waiting.txt")
    passage = project.passages.earliest("id")
    project.second_looks.create(passage=passage, revision=0, disputes=[], strength=1)
    relabel(project, no_progress)
    return manager


def everything():
    """Every row of every table, and what each named file holds."""
    tables = {m._meta.db_table: m._base_manager.order_by("pk") for m in all_tables()}
    names = [name for rows in tables.values() for name in file_names(rows)]
    files = {}
    for name in names:
        with default_storage.open(name) as file:
            files[name] = file.read()
    return {table: list(rows.values()) for table, rows in tables.items()} | {"files": files}
