"""Tables of facts, and of names. Their rows are no passages: nobody labels or reviews them."""

from collections.abc import Iterable, Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from annotator.actions.base import writing
from annotator.actions.graph.evidence import add_rows
from annotator.actions.graph.linking import links_to
from annotator.actions.graph.merging import add_aliases, add_names, release
from annotator.actions.imports.report import Outcome
from annotator.models import Entity, ListedName, Project
from extraction import types
from extraction.batching import batched
from extraction.formats.record import Record, shortened
from ontology.labels import MAX_MENTION_LENGTH

_ROWS_A_TRANSACTION = 400


def store_rows(outcome: Outcome, records: Iterable[Record]) -> Iterator[None]:
    """Yields before each transaction."""
    store = _store_facts if outcome.file.format == "facts" else _store_names
    for some in batched(records, _ROWS_A_TRANSACTION):
        yield
        with writing(outcome.project):
            outcome.require_document()
            store(outcome, some)
            outcome.list_problems(some)
            outcome.save()


def _store_facts(outcome: Outcome, records: list[Record]) -> None:
    rows = []
    for record in records:
        if record.denials:
            reason = gettext_noop("NA is no fact, so it does not enter the graph.")
            record.report("row", reason, shortened(record.text))
        elif record.labels:
            rows += [(record.line, triple.fact_in(record.text)) for triple in record.labels.triples]
    added = add_rows(outcome.project, outcome.document, rows) if rows else 0
    outcome.counts.facts += added
    outcome.counts.known_facts += len(rows) - added


def _store_names(outcome: Outcome, records: list[Record]) -> None:
    project = outcome.project
    named = [
        (record, types.Entity(record.text, mention.type))
        for record in records
        for mention in (record.labels.mentions if record.labels else ())
    ]
    aliases = []
    for record, entity in named:
        for alias in record.aliases:
            if len(alias) <= MAX_MENTION_LENGTH:
                aliases.append((record, entity, alias))
            else:
                reason = gettext_noop("A name is at most %(most)s characters long.")
                record.report("other", reason, shortened(alias), most=MAX_MENTION_LENGTH)
    if not named:
        return
    given = [*named, *((record, types.Entity(alias, e.type)) for record, e, alias in aliases)]
    ids = [link.entity for link in links_to(project, [entity for _, entity in given])]
    entities = Entity.objects.filter(pk__in=ids)
    before = {pk: rest for pk, *rest in entities.values_list("pk", "listed", "merged_into")}
    tabled = dict(ListedName.objects.filter(entity__in=ids).values_list("entity", "was_listed"))
    own = set(outcome.document.names.filter(entity__in=ids).values_list("entity", flat=True))

    add_names(project, [entity for _, entity in named])
    held = add_aliases(project, [(entity, alias) for _, entity, alias in aliases])
    merged_into = dict(entities.values_list("pk", "merged_into"))
    listings = []
    for number, (pk, (record, entity)) in enumerate(zip(ids, given, strict=True)):
        is_alias = number >= len(named)
        if is_alias and not held[number - len(named)]:
            reason = gettext_noop(
                "This name belongs to another entity, or people have kept the two apart."
            )
            record.report("other", reason, entity.name)
        elif pk not in own:
            own.add(pk)
            listed, was_merged = before[pk]
            listing = ListedName(document=outcome.document, entity_id=pk, line=record.line)
            listing.was_listed = bool(tabled.get(pk, listed))
            listing.alias_of = None if was_merged else merged_into[pk]
            listings.append(listing)
            outcome.counts.aliases += is_alias
            outcome.counts.names += not is_alias
    ListedName.objects.bulk_create(listings)


def remove_names(project: Project, listings: QuerySet[ListedName]) -> None:
    """Runs inside `writing`. What a person or another table has said of a name stays."""
    for listing in listings.order_by("-id"):
        entity = Entity.objects.get(pk=listing.entity_id)
        listing.delete()
        if heir := entity.listings.first():
            heir.alias_of = heir.alias_of or listing.alias_of
            heir.save(update_fields=["alias_of"])
            continue
        if listing.alias_of and listing.alias_of == entity.merged_into_id:
            release(project, entity)
        Entity.objects.filter(pk=entity.pk).update(listed=listing.was_listed)
