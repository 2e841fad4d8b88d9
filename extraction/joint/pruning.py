"""Cuts a BERT down to the attention heads and neurons that a project's text uses most.

After each cut, least squares refits the block's output so that it comes as near as it can to
the uncut encoder's. That takes no labels and no gradient, and also mends earlier cuts.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from extraction.joint.settings import EncoderSize

_RIDGE = 0.1  # pulls towards the pretrained weights, which matters when there is little text


def is_bert(transformer: PreTrainedModel) -> bool:
    """Whether its layers are built and named as BERT's are. Others are left whole."""
    return transformer.config.model_type in ("bert", "roberta", "xlm-roberta")


@torch.no_grad()
def prune(
    transformer: Any, size: EncoderSize, rows: Sequence[Tensor], tick: Callable[[float], None]
) -> None:
    """`rows` are the token ids of a sample of the text."""
    transformer.eval()
    lengths = [len(row) for row in rows]
    whole = cut = torch.cat([transformer.embeddings(input_ids=row[None])[0] for row in rows])
    for number, layer in enumerate(transformer.encoder.layer):
        tick(number / len(transformer.encoder.layer))
        attention = layer.attention

        inner = _attend(attention.self, whole, lengths)  # [tokens, heads * head width]
        wanted = attention.output.dense(inner) + whole
        _keep_heads(layer, _head_use(attention, inner).topk(_heads(layer, size)).indices)
        inner = _attend(attention.self, cut, lengths)
        _refit(attention.output.dense, inner, wanted - cut)
        whole, cut = attention.output.LayerNorm(wanted), attention.output(inner, cut)

        inner = layer.intermediate(whole)  # [tokens, neurons]
        wanted = layer.output.dense(inner) + whole
        use = inner.std(0, correction=0) * layer.output.dense.weight.norm(dim=0)
        _keep_neurons(layer, use.topk(_neurons(layer, size)).indices)
        inner = layer.intermediate(cut)
        _refit(layer.output.dense, inner, wanted - cut)
        whole, cut = layer.output.LayerNorm(wanted), layer.output(inner, cut)


def shape_as_pruned(transformer: Any, size: EncoderSize) -> None:
    """Make room for saved weights."""
    for layer in transformer.encoder.layer:
        _keep_heads(layer, torch.arange(_heads(layer, size)))
        _keep_neurons(layer, torch.arange(_neurons(layer, size)))


def _heads(layer: Any, size: EncoderSize) -> int:
    present: int = layer.attention.self.num_attention_heads
    return min(size.heads or present, present)


def _neurons(layer: Any, size: EncoderSize) -> int:
    present: int = layer.intermediate.dense.out_features
    return min(size.neurons or present, present)


def _attend(self_attention: nn.Module, states: Tensor, lengths: list[int]) -> Tensor:
    return torch.cat([self_attention(row[None])[0][0] for row in torch.split(states, lengths)])


def _head_use(attention: Any, inner: Tensor) -> Tensor:
    """The variance that each head adds to the block's output."""
    shape = (-1, attention.self.attention_head_size)
    heads = torch.unflatten(inner - inner.mean(0), 1, shape)  # [tokens, heads, head width]
    weights = attention.output.dense.weight.unflatten(1, shape)  # [width, heads, head width]
    grams = (torch.einsum("nhi,nhj->hij", side, side) for side in (heads, weights))
    return torch.mul(*grams).sum((1, 2))


def _keep_heads(layer: Any, heads: Tensor) -> None:
    attention = layer.attention.self
    width = attention.attention_head_size
    units = (heads[:, None] * width + torch.arange(width, device=heads.device)).flatten()
    for linear in (attention.query, attention.key, attention.value):
        _keep_outputs(linear, units)
    _keep_inputs(layer.attention.output.dense, units)
    attention.num_attention_heads, attention.all_head_size = len(heads), len(units)


def _keep_neurons(layer: Any, neurons: Tensor) -> None:
    _keep_outputs(layer.intermediate.dense, neurons)
    _keep_inputs(layer.output.dense, neurons)


def _keep_outputs(linear: nn.Linear, units: Tensor) -> None:
    linear.weight, linear.bias = (nn.Parameter(p[units]) for p in (linear.weight, linear.bias))
    linear.out_features = len(units)


def _keep_inputs(linear: nn.Linear, units: Tensor) -> None:
    linear.weight = nn.Parameter(linear.weight[:, units].contiguous())
    linear.in_features = len(units)


def _refit(linear: nn.Linear, inputs: Tensor, wanted: Tensor) -> None:
    missing = wanted - linear(inputs)
    centred = inputs - inputs.mean(0)
    gram = centred.T @ centred
    gram.diagonal().add_(_RIDGE * gram.diagonal().mean() + 1e-6)
    change = torch.linalg.solve(gram, centred.T @ missing)  # [inputs, outputs]
    linear.weight.add_(change.T)
    linear.bias.add_(missing.mean(0) - inputs.mean(0) @ change)
