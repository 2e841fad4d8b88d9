"""A small corpus with the awkward cases, and presets shrunk to learn it in a second or two."""

from dataclasses import replace
from pathlib import Path

from extraction.joint.settings import PRESETS, JointSettings
from extraction.types import Example, Labels, Mention, Prediction, Schema, Triple

SCHEMA = Schema(
    ("Part", "Fault"),
    {
        "has_fault": frozenset({("Part", "Fault")}),
        "has_part": frozenset({("Part", "Part")}),
        "touches": frozenset({("Part", "Part")}),
    },
    symmetric=frozenset({"touches"}),
)


def triple(text: str, head: str, relation: str, tail: str) -> Triple:
    def mention(name: str, type_: str) -> Mention:
        return Mention(text.index(name), text.index(name) + len(name), type_)

    [(head_type, tail_type)] = SCHEMA.pairs[relation]
    return Triple(mention(head, head_type), relation, mention(tail, tail_type))


def example(text: str, *facts: tuple[str, str, str]) -> Example:
    return Example(text, Labels.of(triple(text, *fact) for fact in facts), complete=True)


def triples(predictions: list[Prediction]) -> set[Triple]:
    return {prediction.triple for prediction in predictions}


def small(preset: str, encoder: Path, **changes) -> JointSettings:
    settings = PRESETS[preset]
    size = settings.encoder_size
    shrunk = replace(
        settings,
        encoder=str(encoder),
        window=30,
        width=64,
        members=min(2, settings.members),
        encoder_size=replace(size, neurons=size.neurons and 48),
        relation_width=min(16, settings.relation_width),
        dropout=0.0,
        token_dropout=0.0,
        swap_share=0.0,
        schedule=replace(settings.schedule, epochs=1, learning_rate=1e-2),
        min_steps=100,
        batch_size=12,
    )
    return replace(shrunk, **changes)


CASES = {
    "plain": example("水泵漏水。", ("水泵", "has_fault", "漏水")),
    "astral": example("🚗𠮷利电机过热。", ("𠮷利电机", "has_fault", "过热")),
    "mixed scripts": example("查得 ABS泵 异响", ("ABS泵", "has_fault", "异响")),
    "unknown characters": example("\u200b☃☃齉轴断裂\0。", ("齉轴", "has_fault", "断裂")),
    "inside a token": example("both pumps leak", ("pump", "has_fault", "leak")),
    "nested": example(
        "油箱盖变形。", ("油箱", "has_part", "油箱盖"), ("油箱盖", "has_fault", "变形")
    ),
    "two relations": example(
        "阀体内贴着滤网。", ("阀体", "has_part", "滤网"), ("阀体", "touches", "滤网")
    ),
    "no triple": example("今日一切正常。"),
}
EXAMPLES = list(CASES.values())
TEXTS = [case.text for case in EXAMPLES]
