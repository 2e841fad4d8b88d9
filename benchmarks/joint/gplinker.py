"""GPLinker (Su Jianlin, 2022), the baseline: three global pointers over a fine-tuned encoder.

One pointer finds heads and tails, one links their first tokens, and one links their last.
The original gives rotary positions to the first alone. Here all three have them, since without
them the links learn many times more slowly.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from extraction.joint.encoder import Encoder, read
from extraction.joint.inputs import Inputs, by_length
from extraction.joint.tokens import NO_PLACE, Tokens, tokenize
from extraction.joint.windows import windows
from extraction.types import Example, Mention, Prediction, Schema, Triple

_HEAD_WIDTH = 64
_IMPOSSIBLE = -1e4


class Grids(NamedTuple):
    entities: Tensor  # [batch, head or tail, first token, last token]
    firsts: Tensor  # [batch, relations, head's first, tail's first]
    lasts: Tensor  # [batch, relations, head's last, tail's last]


class GlobalPointer(nn.Module):
    def __init__(self, width: int, classes: int, spans: bool) -> None:
        super().__init__()
        self.project = nn.Linear(width, classes * 2 * _HEAD_WIDTH)
        self.spans = spans

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        vectors = self.project(states).unflatten(-1, (-1, 2, _HEAD_WIDTH)).permute(3, 0, 2, 1, 4)
        possible = present[:, None, :, None] & present[:, None, None, :]
        if self.spans:
            possible = possible.triu()
        queries, keys = _rotary(vectors)  # [batch, classes, tokens, head width]
        logits: Tensor = queries @ keys.mT / _HEAD_WIDTH**0.5
        return logits.masked_fill(~possible, _IMPOSSIBLE)


def _rotary(vectors: Tensor) -> Tensor:
    rates = 10_000 ** -(torch.arange(0, _HEAD_WIDTH, 2) / _HEAD_WIDTH)
    angles = (torch.arange(vectors.shape[-2])[:, None] * rates).to(vectors.device)
    turned = torch.complex(vectors[..., ::2], vectors[..., 1::2]) * (1j * angles).exp()
    return torch.view_as_real(turned).flatten(-2)


class GPLinker(nn.Module):
    def __init__(self, encoder: Encoder, schema: Schema) -> None:
        super().__init__()
        self.encoder, self.schema = encoder, schema
        relations = len(schema.relations)
        self.pointers = nn.ModuleList(
            GlobalPointer(encoder.width, classes, spans)
            for classes, spans in ((2, True), (relations, False), (relations, False))
        )
        self.threshold = 0.5

    def forward(self, rows: Sequence[Tokens]) -> Grids:
        inputs = Inputs.of(rows, next(self.parameters()).device)
        states = read(self.encoder.transformer, inputs)  # without the mixed precision of ours
        return Grids(*(pointer(states, inputs.has_token) for pointer in self.pointers))

    def loss(self, examples: Sequence[Example]) -> Tensor:
        rows = [tokenize(self.encoder.tokenizer, example.text) for example in examples]
        grids = self(rows)
        true = Grids(*(torch.zeros_like(grid, dtype=torch.bool) for grid in grids))
        for number, (example, row) in enumerate(zip(examples, rows, strict=True)):
            for head, name, tail in example.labels.triples:
                relation = self.schema.relations.index(name)
                firsts = row.owners[head.start], row.owners[tail.start]
                lasts = row.owners[head.end - 1], row.owners[tail.end - 1]
                true.entities[number, (0, 1), firsts, lasts] = True
                true.firsts[number, relation, *firsts] = True
                true.lasts[number, relation, *lasts] = True
        return torch.stack(list(map(_multilabel_cross_entropy, grids, true))).mean()

    @torch.inference_mode()
    def extract(
        self, texts: Sequence[str], min_score: float | None = None
    ) -> list[list[Prediction]]:
        self.eval()
        least = float(torch.tensor(min_score or self.threshold).logit())
        cuts = [
            (n, w) for n, text in enumerate(texts) for w in windows(text, self.encoder.capacity)
        ]
        rows = [tokenize(self.encoder.tokenizer, texts[n][w.start : w.end]) for n, w in cuts]
        found: list[list[Prediction]] = [[] for _ in texts]
        for batch in by_length(rows):
            for index, *grids in zip(batch, *self([rows[i] for i in batch]), strict=True):
                number, window = cuts[index]
                for triple, score in self._decode(Grids(*grids), rows[index], least):
                    if window.answers_for(moved := triple.shifted(window.start)):
                        found[number].append(Prediction(moved, score))
        return found

    def _decode(self, grids: Grids, row: Tokens, least: float) -> list[Prediction]:
        """A triple is as likely as the least likely of its four links."""
        shown = [(at, t) for at, t in enumerate(row.owners) if row.places[at][0] != NO_PLACE]
        starts, ends = {t: at for at, t in reversed(shown)}, {t: at + 1 for at, t in shown}
        (h_first, h_last), (t_first, t_last) = ((g >= least).nonzero().T for g in grids.entities)
        logits = (  # [relations, heads, tails]
            grids.firsts[:, h_first[:, None], t_first]
            .minimum(grids.lasts[:, h_last[:, None], t_last])
            .minimum(grids.entities[0, h_first, h_last][:, None])
            .minimum(grids.entities[1, t_first, t_last])
        )
        found = []
        heads, tails = (
            torch.stack(ends, 1).tolist() for ends in ((h_first, h_last), (t_first, t_last))
        )
        kept = logits >= least
        scores = logits[kept].sigmoid().tolist()
        for (relation, h, t), score in zip(kept.nonzero().tolist(), scores, strict=True):
            spans = heads[h], tails[t]
            if all(token in starts for span in spans for token in span):
                name = self.schema.relations[relation]
                head, tail = (
                    Mention(starts[first], ends[last], kind)
                    for (first, last), kind in zip(spans, min(self.schema.pairs[name]), strict=True)
                )
                found.append(Prediction(Triple(head, name, tail), score))
        return found


def _multilabel_cross_entropy(logits: Tensor, true: Tensor) -> Tensor:
    """Every true cell should lie above zero, and every other below."""
    sides = logits.masked_fill(true, _IMPOSSIBLE), (-logits).masked_fill(~true, _IMPOSSIBLE)
    losses = [nn.functional.softplus(side.flatten(2).logsumexp(-1)) for side in sides]
    return (losses[0] + losses[1]).sum(1).mean()
