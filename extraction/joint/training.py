"""From examples to a model with its threshold."""

from collections.abc import Callable, Sequence

import torch

from extraction import model_folder, scoring
from extraction.joint.encoder import Encoder
from extraction.joint.fitting import Fitting
from extraction.joint.inputs import Inputs, by_length
from extraction.joint.lessons import Lesson
from extraction.joint.lexicon import Lexicon
from extraction.joint.model import DEFAULT_THRESHOLD, JointModel
from extraction.joint.network import Network
from extraction.joint.settings import JointSettings
from extraction.joint.tokens import tokenize
from extraction.joint.windows import windows
from extraction.loss_curve import OnLoss
from extraction.types import (
    Example,
    Labels,
    Progress,
    Schema,
    TooLittleDataError,
    added_kinds,
    no_progress,
)

_MOST_TOKENS_KEPT = 600_000  # at 1.5 kB each; with more, every step runs the encoder


def train(
    examples: Sequence[Example],
    validation: Sequence[Example],
    schema: Schema,
    settings: JointSettings,
    progress: Progress = no_progress,
    *,
    start: JointModel | None = None,
    on_loss: OnLoss | None = None,
) -> JointModel:
    """`start` has the same schema and settings. Its network is taken over, for fewer steps."""
    examples = [_within(schema, example) for example in examples]
    _check_enough(examples)
    with torch.random.fork_rng(range(torch.cuda.device_count())):
        torch.manual_seed(settings.seed)
        progress("encoder", 0)
        network = start.network if start else Network(Encoder.to_train(settings), schema, settings)
        network.to(model_folder.best_device())
        lexicon, lessons = _lessons(examples, network, schema, settings)
        _check_enough([lesson.example for lesson in lessons])
        rows = [lesson.tokens for lesson in lessons]
        if not start:
            for head in network.heads:
                head.representation.ignore_unseen(lesson.hints for lesson in lessons)
            size = settings.encoder_size
            network.encoder.prune(size, rows, lambda done: progress("encoder", done / 2))
        fit_in_memory = sum(len(row.ids) for row in rows) <= _MOST_TOKENS_KEPT
        if fit_in_memory and not settings.schedule.encoder_learning_rate:
            lessons = _encode_once(
                network, lessons, lambda done: progress("encoder", (1 + done) / 2)
            )
        progress("encoder", 1)
        Fitting(network, lessons, schema, settings).run(bool(start), progress, on_loss)

    model = JointModel(network, lexicon, learnable(schema, examples), settings)
    texts = [example.text for example in validation]
    found = model.extract(texts, scoring.LOWEST_SCORE, lambda _, done: progress("scoring", done))
    model.threshold = scoring.steady_threshold(validation, found, DEFAULT_THRESHOLD)
    return model


def learnable(schema: Schema, examples: Sequence[Example]) -> Schema:
    """What a model of these examples may propose."""
    taught = (triple.kind for example in examples for triple in example.labels.triples)
    return schema.without_untaught(added_kinds(examples), taught)


def _within(schema: Schema, example: Example) -> Example:
    """Without the labels of types and relations that the ontology no longer has."""
    mentions = {m for m in example.labels.mentions if m.type in schema.entity_types}
    triples = (t for t in example.labels.triples if t.relation in schema.pairs)
    return example._replace(
        labels=Labels.of((t for t in triples if {t.head, t.tail} <= mentions), mentions),
        rejected=frozenset(t for t in example.rejected if t.relation in schema.pairs),
    )


def _check_enough(examples: Sequence[Example]) -> None:
    if not any(example.labels.triples for example in examples):
        raise TooLittleDataError("There are no labelled triples to learn from.")
    if not any(example.complete for example in examples):
        raise TooLittleDataError(
            "No passage is marked complete, so nothing shows what is not a triple."
        )


def _lessons(
    examples: Sequence[Example], network: Network, schema: Schema, settings: JointSettings
) -> tuple[Lexicon, list[Lesson]]:
    passages = [
        [
            (cut, tokenize(network.encoder.tokenizer, cut.text))
            for cut in (window.cut(example) for window in windows(example.text, network.window))
            if cut.complete or cut.labels.mentions or cut.rejected
        ]
        for example in examples
    ]
    lexicon = Lexicon.of(passages if settings.lexicon else [], schema)
    lessons = []
    for passage in passages:
        own = lexicon.tally(passage, schema)
        for cut, tokens in passage:
            hints = torch.from_numpy(lexicon.hints(tokens, own))
            lessons.append(Lesson(cut, tokens, hints, torch.empty(len(hints), 0)))
    return lexicon, lessons


def _encode_once(
    network: Network, lessons: Sequence[Lesson], tick: Callable[[float], None]
) -> list[Lesson]:
    encode = network.encoder.frozen()
    encoded: dict[int, Lesson] = {}
    for batch in by_length([lesson.tokens for lesson in lessons]):
        tick(len(encoded) / len(lessons))
        states = encode(Inputs.of([lessons[index].tokens for index in batch], network.device))
        for index, row in zip(batch, states, strict=True):
            kept = row[: len(lessons[index].hints)].to("cpu", torch.half)
            encoded[index] = lessons[index]._replace(states=kept)
    return [encoded[index] for index in range(len(lessons))]
