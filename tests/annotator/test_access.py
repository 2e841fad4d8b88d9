"""Every address, as everyone. A new route's name goes into one of these sets."""

import re

from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotator.models import Role
from annotator.queries.tables import all_tables
from tests.annotator.busy_site import busy_project, everything
from tests.cast import Person, make_project

FOR_ANYONE = {"sign_in", "sign_out", "welcome", "set_password", "set_language", "health"}
FOR_ACCOUNTS = {"projects", "change_password"}
FOR_MANAGERS_OF_ANY_PROJECT = {"new_project"}
FOR_ADMINISTRATORS = {"accounts", "change_account"}

# Inside a project. Each role also has those of the roles before it.
FOR_ANNOTATORS = {"dashboard", "label", "annotation", "ahead", "skip", "flag", "work", "outcome"}
FOR_REVIEWERS = FOR_ANNOTATORS | {
    *("adjudicate", "dispute", "dispute_later", "comparison", "flags", "resolve_flag"),
    *("agreement", "graph"),
    # Review
    *("review", "review_passage", "keep_review", "review_ahead", "review_back", "review_facts"),
    *("fact_ahead", "undo_verdict", "verdicts", "change_verdict", "rulings", "take_back_ruling"),
    *("second_looks", "dismiss_second_look"),
    # The graph
    *("find", "path", "entity", "facts", "fact", "retract", "restore_fact"),
    *("compare_names", "catching_up"),
    *("rename", "add_alias", "remove_alias", "merge", "split", "duplicates", "edits", "undo_edit"),
}
FOR_MANAGERS = FOR_REVIEWERS | {
    *("members", "remove_member", "settings", "cancel_job"),
    *("jobs", "changes", "delete_project"),
    # The corpus
    *("documents", "document", "delete_document", "passages"),
    *("imports", "preview", "discard_upload", "import", "import_report", "undo_import"),
    # The ontology
    *("ontology", "ontology_file", "confirm_ontology", "new_entity_type", "entity_type"),
    *("check_ontology", "change_entity_type", "new_relation", "relation", "change_relation"),
    # The graph
    *("exports", "export", "prepare_download"),
    # Models
    *("models", "retrain", "predict", "activate", "automatic_retraining", "try_text", "version"),
    *("download_version", "unreviewed", "export_unreviewed"),
    # Distant labelling
    *("distant", "exclude_name", "include_name"),
}


def api(names):
    return {f"api:{name}" for name in names.split()}


FOR_ACCOUNTS |= {"tokens", "revoke_token", "api_reference"} | api("schema projects")
FOR_ANNOTATORS |= api("project status ontology annotations claim annotation skip flag")
FOR_REVIEWERS |= FOR_ANNOTATORS | api("""
    agreement disputes adjudication flags resolve_flag entities entity rename_entity add_alias
    merge_entity split_entity keep_apart alias edits undo_edit facts fact evidence retract rulings
    ruling proposals verdicts verdict review duplicates paths second_looks dismiss_second_look""")
FOR_MANAGERS |= FOR_REVIEWERS | api("""
    members member jobs job cancel_job export prepare_distant versions version train predict try
    retraining activate archive imports preview_import import left_out undo_import
    documents document consequences
    passages sample export_unreviewed exclusions exclusion""")

SITE_WIDE = FOR_ANYONE | FOR_ACCOUNTS | FOR_MANAGERS_OF_ANY_PROJECT | FOR_ADMINISTRATORS
ARGUMENTS = {}  # by parameter, where "0" does not fit the route


def routes(patterns=None, namespace="", parameters=()):
    for route in get_resolver().url_patterns if patterns is None else patterns:
        own = (*parameters, *route.pattern.regex.groupindex)
        if isinstance(route, URLResolver):
            inner = f"{namespace}{route.namespace}:" if route.namespace else namespace
            yield from routes(route.url_patterns, inner, own)
        else:
            yield f"{namespace}{route.name or route.pattern}", own


def reception(client, address):
    """What every method that the address takes has in common."""
    outcomes = set()
    for method in ("GET", "POST", *["PUT", "PATCH", "DELETE"] * address.startswith("/api/")):
        response = client.generic(method, address)
        if response.status_code == 401 or re.match(r"/sign-in/\?", response.get("Location", "")):
            outcomes.add("signed out")
        elif response.status_code != 405:
            outcomes.add({403: "forbidden", 404: "hidden"}.get(response.status_code, "let in"))
    return outcomes.pop() if len(outcomes) == 1 else "let in"


def test_every_address_is_known():
    assert {name for name, _ in routes()} == SITE_WIDE | FOR_MANAGERS


def test_each_address_is_open_to_its_people_alone(project, outsider, first, reviewer, manager):
    neighbour = Person(make_project("other"), "neighbour", Role.MANAGER)
    administrator = Person(project, "administrator", None)
    administrator.user.is_superuser = True
    administrator.user.save()
    accounts = FOR_ANYONE | FOR_ACCOUNTS
    managers = accounts | FOR_MANAGERS_OF_ANY_PROJECT
    allowed = {
        outsider: accounts,
        neighbour: managers,
        first: accounts | FOR_ANNOTATORS,
        reviewer: accounts | FOR_REVIEWERS,
        manager: managers | FOR_MANAGERS,
        administrator: SITE_WIDE | FOR_MANAGERS,
    }
    visitor, wrong = Client(), []
    for name, parameters in routes():
        known = {"slug": project.slug, **ARGUMENTS}
        address = reverse(name, kwargs={key: known.get(key, "0") for key in parameters})
        if (reception(visitor, address) == "signed out") == (name in FOR_ANYONE):
            wrong.append((name, "a visitor"))
        for person, names in allowed.items() if name not in FOR_ANYONE else ():
            got = reception(person, address)
            if name in names:
                right = got in ("let in", "hidden")  # nothing has the id 0
            elif "slug" in parameters and person in (outsider, neighbour):
                right = got == "hidden"
            else:
                right = got == "forbidden"
            if not right:
                wrong.append((name, person.user.username, got))
    assert wrong == []


def test_a_manager_learns_nothing_by_putting_another_project_s_ids_into_their_own_addresses(db):
    busy_project("theirs")
    tables = {model._meta.model_name: model for model in all_tables()}
    latest = {name: model._base_manager.order_by("pk").last() for name, model in tables.items()}
    intruder = Person(make_project("mine", "empty"), "intruder", Role.MANAGER)
    tables_of = {"version": "modelversion", "alias": "entity", "term": "entitytype"}
    tables_of |= {"exclusion": "excludedname", "look": "secondlook"}
    before, differing = everything(), []

    def statuses(name, ids):
        address = reverse(name, kwargs={"slug": "mine", **ids})
        return [intruder.generic(verb, address).status_code for verb in ("GET", "POST", "DELETE")]

    for name, parameters in routes():
        keys = [key for key in parameters if key.endswith("_id")]
        if keys and "slug" in parameters:
            rows = {key: latest[tables_of.get(key[:-3], key[:-3])] for key in keys}
            real = statuses(name, {key: row.pk for key, row in rows.items()})
            if real != statuses(name, dict.fromkeys(keys, 0)):
                differing.append((name, real))
    assert differing == []
    assert everything() == before
