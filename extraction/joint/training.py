"""Training, and the choice of the threshold."""

import random
from collections.abc import Callable, Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from extraction import model_folder, scoring
from extraction.joint.batches import schedule
from extraction.joint.encoder import Encode, Encoder
from extraction.joint.inputs import Inputs, by_length
from extraction.joint.lessons import Lesson, Swapper
from extraction.joint.lexicon import Lexicon
from extraction.joint.loss import joint_loss
from extraction.joint.model import DEFAULT_THRESHOLD, JointModel
from extraction.joint.network import Network
from extraction.joint.optimiser import Optimiser
from extraction.joint.settings import JointSettings, Phase
from extraction.joint.targets import Targets
from extraction.joint.tokens import tokenize
from extraction.joint.windows import windows
from extraction.types import Example, Labels, Progress, Schema, TooLittleDataError, no_progress

_SWAPPING_STEPS = 0.9  # the share of a phase; the rest sees the text as it is
_MOST_TOKENS_KEPT = 600_000  # at 1.5 kB each; with more, every step runs the encoder
_COST_OF_TUNING = 20  # about how many frozen steps take the time of one that tunes the encoder


def train(
    examples: Sequence[Example],
    validation: Sequence[Example],
    schema: Schema,
    settings: JointSettings,
    progress: Progress = no_progress,
) -> JointModel:
    examples = [_within(schema, example) for example in examples]
    _check_enough(examples)
    with torch.random.fork_rng(range(torch.cuda.device_count())):
        torch.manual_seed(settings.seed)
        progress("encoder", 0)
        encoder = Encoder.to_train(settings)
        network = Network(encoder, schema, settings).to(model_folder.best_device())
        lexicon, lessons = _lessons(examples, network, schema, settings)
        _check_enough([lesson.example for lesson in lessons])
        network.representation.ignore_unseen(lesson.hints for lesson in lessons)
        rows = [lesson.tokens for lesson in lessons]
        encoder.prune(settings.encoder_size, rows, lambda done: progress("encoder", done / 2))
        fit_in_memory = sum(len(row.ids) for row in rows) <= _MOST_TOKENS_KEPT
        if fit_in_memory and not settings.phases[0].encoder_learning_rate:
            lessons = _encode_once(
                network, lessons, lambda done: progress("encoder", (1 + done) / 2)
            )
        progress("encoder", 1)
        _fit(network, lessons, schema, settings, progress)

    model = JointModel(network, lexicon, schema, settings)
    texts = [example.text for example in validation]
    found = model.extract(texts, scoring.LOWEST_SCORE, lambda _, done: progress("scoring", done))
    model.threshold = scoring.steady_threshold(validation, found, DEFAULT_THRESHOLD)
    return model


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


def _fit(
    network: Network,
    lessons: Sequence[Lesson],
    schema: Schema,
    settings: JointSettings,
    progress: Progress,
) -> None:
    shuffler = random.Random(settings.seed)
    swapped = Swapper(lessons, network.encoder.capacity, random.Random(settings.seed))
    examples = [lesson.example for lesson in lessons]
    plans = [(phase, schedule(examples, phase, settings, shuffler)) for phase in settings.phases]
    done, total = 0, sum(_cost(phase) * len(batches) for phase, batches in plans)
    for phase, batches in plans:
        network.train()
        encode = network.encoder if phase.encoder_learning_rate else network.encoder.frozen()
        optimiser = Optimiser(network, settings, phase, len(batches))
        for step, batch in enumerate(batches):
            progress("training", done / total)
            share = settings.swap_share if step < _SWAPPING_STEPS * len(batches) else 0
            chosen = [swapped(index, share) for index in batch]
            kept = not phase.encoder_learning_rate and lessons[0].states.numel()
            optimiser.step(_loss(network, chosen, schema, None if kept else encode))
            done += _cost(phase)
        optimiser.finish()
    progress("training", 1)


def _cost(phase: Phase) -> int:
    return _COST_OF_TUNING if phase.encoder_learning_rate else 1


def _loss(
    network: Network, batch: Sequence[Lesson], schema: Schema, encode: Encode | None
) -> torch.Tensor:
    """Without `encode`, from the states that the lessons keep."""
    examples, rows, hints, states = zip(*batch, strict=True)
    inputs = Inputs.of(rows, network.device, hints)
    targets = Targets.of(examples, schema, network.device)
    if encode:
        encoded = encode(inputs)
    else:
        encoded = pad_sequence(list(states), batch_first=True).to(network.device, torch.float)
    return joint_loss(network, network(encoded, inputs, targets), inputs, targets)
