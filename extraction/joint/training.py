"""Training, and the choice of the threshold."""

import random
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from extraction import model_folder, scoring
from extraction.joint.batches import training_batches
from extraction.joint.encoder import Encoder
from extraction.joint.inputs import Inputs, by_length
from extraction.joint.loss import joint_loss
from extraction.joint.model import DEFAULT_THRESHOLD, JointModel
from extraction.joint.network import Network
from extraction.joint.settings import JointSettings
from extraction.joint.targets import Targets
from extraction.joint.tokens import Tokens, tokenize
from extraction.joint.windows import windows
from extraction.types import Example, Labels, Progress, Schema, TooLittleDataError, no_progress

_WARM_UP = 0.1  # the share of steps over which the learning rate rises
_LOWEST_THRESHOLD = 0.02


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
        encoder = Encoder.pretrained(settings.encoder, settings.encoder_layers)
        network = Network(encoder, schema, settings).to(model_folder.best_device())
        cuts = [w.cut(e) for e in examples for w in windows(e.text, network.window)]
        cuts = [cut for cut in cuts if cut.complete or cut.labels.mentions or cut.rejected]
        _check_enough(cuts)
        _fit(network, cuts, schema, settings, progress)

    model = JointModel(network, schema, settings)
    texts = [example.text for example in validation]
    found = model.extract(texts, _LOWEST_THRESHOLD, lambda _, done: progress("scoring", done))
    model.threshold = scoring.best_threshold(validation, found, DEFAULT_THRESHOLD)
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


def _fit(
    network: Network,
    examples: Sequence[Example],
    schema: Schema,
    settings: JointSettings,
    progress: Progress,
) -> None:
    rows = [tokenize(network.encoder.tokenizer, example.text) for example in examples]
    frozen = None if settings.encoder_learning_rate else _encode_once(network, rows, progress)
    progress("encoder", 1)
    batches = _schedule(examples, settings)
    step = _optimizer_step(network, settings, len(batches))
    network.train()
    for done, batch in enumerate(batches):
        progress("training", done / len(batches))
        inputs = Inputs.of([rows[index] for index in batch], network.device)
        targets = Targets.of([examples[index] for index in batch], schema, network.device)
        if frozen:
            encoded = pad_sequence([frozen[index] for index in batch], batch_first=True)
            encoded = encoded.to(network.device, torch.float)
        else:
            encoded = network.encode(inputs)
        step(joint_loss(network, network(encoded, inputs, targets), inputs, targets))
    progress("training", 1)


@torch.no_grad()
def _encode_once(network: Network, rows: Sequence[Tokens], progress: Progress) -> dict[int, Tensor]:
    network.eval()
    encoded: dict[int, Tensor] = {}
    for batch in by_length(rows):
        progress("encoder", len(encoded) / len(rows))
        states = network.encode(Inputs.of([rows[index] for index in batch], network.device))
        for index, row in zip(batch, states, strict=True):
            encoded[index] = row[: len(rows[index].ids)].to("cpu", torch.half)
    return encoded


def _schedule(examples: Sequence[Example], settings: JointSettings) -> list[list[int]]:
    shuffler = random.Random(settings.seed)
    batches: list[list[int]] = []
    epochs = 0
    while epochs < settings.epochs or len(batches) < settings.min_steps:
        batches += training_batches(examples, settings.batch_size, shuffler)
        epochs += 1
    return batches


def _optimizer_step(
    network: Network, settings: JointSettings, steps: int
) -> Callable[[Tensor], None]:
    """AdamW with a rate that rises and then falls in straight lines."""
    new = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    groups = [
        {"params": new, "lr": settings.learning_rate},
        {"params": network.encoder.parameters(), "lr": settings.encoder_learning_rate},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda done: min((done + 1) / steps / _WARM_UP, 1, (1 - done / steps) / (1 - _WARM_UP)),
    )

    def step(loss: Tensor) -> None:
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
        rates.step()

    return step
