"""The triggers that keep `tallies.py` true, and each `NameBlock`.

SQLite's run for each row. PostgreSQL's run once a statement, since a row that one transaction
updates again and again gets slower each time.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from django.db import connection, transaction

from annotator.models.graph import NameBlock
from annotator.models.sql import execute, rows
from annotator.models.tallies import COUNTED, WAITING, WAITING_COLUMNS, Counted

_ROWS = {"INSERT": {"NEW": 1}, "DELETE": {"OLD": -1}, "UPDATE": {"OLD": -1, "NEW": 1}}
_ADD = """
    INSERT INTO annotator_tally (project_id, name, key, total) {}
    ON CONFLICT (project_id, name, key) DO UPDATE SET total = annotator_tally.total + excluded.total
"""
_INSTALLED = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger' AND name LIKE 'tally%'",
    "postgresql": """
        SELECT tgname FROM pg_trigger WHERE tgname LIKE 'tally%' AND pg_table_is_visible(tgrelid)
    """,
}

# A statement, given the row's name, its sign, and the FROM clause that goes with them, if any.
Body = Callable[[str, str, str], str]


def install() -> None:
    """Unless just these are there. It then counts everything afresh."""
    wanted = _definitions()
    if _installed() != wanted.keys():
        with transaction.atomic():
            remove()
            _recount()
            for statement in wanted.values():
                execute(statement, None)


def remove() -> None:
    for name in _installed():
        is_sqlite = connection.vendor == "sqlite"
        execute(f"DROP TRIGGER {name}" if is_sqlite else f"DROP FUNCTION {name} CASCADE", None)


@contextmanager
def suspended() -> Iterator[None]:
    """Inside a transaction that replaces whole tables."""
    remove()
    yield
    install()


def _installed() -> set[str]:
    return {name for (name,) in rows(_INSTALLED[connection.vendor], None)}


def _recount() -> None:
    execute("DELETE FROM annotator_nameblock", None)
    execute(_list_names("r", "1", "FROM (SELECT * FROM annotator_entity ORDER BY id) r"), None)
    execute("DELETE FROM annotator_tally", None)
    execute("DELETE FROM annotator_agreementsofar", None)  # it is checked against the tallies
    execute(f"UPDATE annotator_passage SET waiting = {WAITING} WHERE waiting <> {WAITING}", None)
    for name, counted in COUNTED.items():
        if not counted.moves:
            execute(_add(name, counted, "r", "1", f"FROM annotator_{counted.table} r"), None)


def _definitions() -> dict[str, str]:
    """By name. A name holds a digest of its SQL, so that a changed trigger is noticed."""
    watched: list[tuple[str, str, Body]] = [
        *((c.table, c.columns, partial(_add, c.moves or name, c)) for name, c in COUNTED.items()),
        ("proposal", WAITING_COLUMNS, _count_waiting),
        ("project", "id", _forget),
        ("entity", "project_id id key", _list_names),
    ]
    define = _for_each_row if connection.vendor == "sqlite" else _for_each_statement
    definitions = {}
    for table, columns, body in watched:
        for event in ["INSERT"] if body is _list_names else _ROWS:
            statement = define(f"annotator_{table}", event, columns.split(), body)
            name = f"tally_{table}_{event.lower()}_{zlib.crc32(statement.encode()):x}"
            definitions[name] = statement.replace("<name>", name)
    return definitions


def _for_each_row(table: str, event: str, columns: list[str], body: Body) -> str:
    statements = "".join(f"{body(row, str(sign), '')};" for row, sign in _ROWS[event].items())
    when = f"{event} ON {table}"
    if event == "UPDATE":
        changed = " OR ".join(f"OLD.{column} IS NOT NEW.{column}" for column in columns)
        when = f"UPDATE OF {', '.join(columns)} ON {table} WHEN {changed}"
    return f"CREATE TRIGGER <name> AFTER {when} BEGIN {statements} END"


def _for_each_statement(table: str, event: str, columns: list[str], body: Body) -> str:
    listed, sides = ", ".join(columns), _ROWS[event]
    signed = " UNION ALL ".join(
        f"SELECT {listed}, {n} AS sign FROM {s}_rows" for s, n in sides.items()
    )
    net = f"""
        SELECT {listed}, sum(sign) AS sign FROM ({signed}) s GROUP BY {listed} HAVING sum(sign) <> 0
    """
    return f"""
        CREATE FUNCTION <name>() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN {body("r", "r.sign", f"FROM ({net}) r")}; RETURN NULL; END $$;
        CREATE TRIGGER <name> AFTER {event} ON {table}
        REFERENCING {" ".join(f"{side} TABLE AS {side}_rows" for side in sides)}
        FOR EACH STATEMENT EXECUTE FUNCTION <name>()
    """


def _add(name: str, counted: Counted, row: str, sign: str, source: str) -> str:
    key = " || ' ' || ".join(f"CAST({part} AS TEXT)" for part in counted.by)
    amount, where = f"{sign} * {counted.amount}", counted.where
    if counted.only_departures:
        amount, where = "1", f"{sign} < 0 AND {where}"
    if counted.project.startswith("("):  # a query, which may find nothing
        where += f" AND {counted.project} IS NOT NULL"
    total, grouped = (f"sum({amount})", "GROUP BY 1, 3") if source else (amount, "")
    select = f"SELECT {counted.project}, '{name}', {key}, {total} {source} WHERE {where} {grouped}"
    return _ADD.format(select.format(r=row))


def _count_waiting(row: str, sign: str, source: str) -> str:
    return f"""
        UPDATE annotator_passage SET waiting = {WAITING}
        WHERE {_among("id", f"{row}.passage_id", source)} AND waiting <> {WAITING}
    """


def _list_names(row: str, sign: str, source: str) -> str:
    """A block has the id of its first entity, so that it is the same when it is made afresh."""
    first, ids, keys, grouped = f"{row}.id", f"CAST({row}.id AS TEXT)", f"{row}.key", ""
    if source:
        joined = "string_agg({}, ' ' ORDER BY r.id)"
        if connection.vendor == "sqlite":  # which takes them in the order of the source
            joined = "group_concat({}, ' ')"
        first, grouped = f"min({first})", "GROUP BY 2, 3"
        ids, keys = joined.format(ids), joined.format(keys)
    return f"""
        INSERT INTO annotator_nameblock (id, project_id, number, ids, keys)
        SELECT {first}, {row}.project_id, {row}.id / {NameBlock.SIZE}, {ids}, {keys} {source}
        WHERE 1 = 1 {grouped} ON CONFLICT (project_id, number) DO UPDATE
        SET ids = annotator_nameblock.ids || ' ' || excluded.ids,
            keys = annotator_nameblock.keys || ' ' || excluded.keys
    """


def _forget(row: str, sign: str, source: str) -> str:
    """Of a project that goes, or of an earlier one with a new one's id."""
    return f"DELETE FROM annotator_tally WHERE {_among('project_id', f'{row}.id', source)}"


def _among(column: str, value: str, source: str) -> str:
    # As an array, so that PostgreSQL goes by the index however many rows it planned for.
    return f"{column} = ANY (ARRAY(SELECT {value} {source}))" if source else f"{column} = {value}"
