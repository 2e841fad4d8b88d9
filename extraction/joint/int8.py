"""Linear layers in 8-bit integers, which an x86 processor multiplies faster than fp32."""

import copy

import torch
from torch import Tensor, nn

# Without VNNI, products are summed in pairs in 16 bits, and an eighth bit would overflow.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT = 127
_INPUT_ZERO = 128
_TINY = 1e-12


def suits(device: torch.device) -> bool:
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return device.type == "cpu" and x86 and hasattr(torch.ops.onednn, "qlinear_pointwise")


class Int8Linear(nn.Module):
    """Each token has its own scale, so its result does not depend on the rest of the batch.

    torch's own dynamic quantisation shares one scale over the batch, and is deprecated.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scales = weight.abs().amax(1).clamp(min=_TINY) / _LARGEST_WEIGHT
        rounded = (weight / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        largest = inputs.amax(-1, keepdim=True).maximum(-inputs.amin(-1, keepdim=True))
        scales = largest.clamp(min=_TINY) / _LARGEST_INPUT
        rounded = (inputs / scales).add_(_INPUT_ZERO + 0.5).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, _INPUT_ZERO),
            *(self.packed, self.scales, self.zeros, None),
            *(1.0, 0, torch.float, "none", [], ""),
        )
        return torch.addcmul(self.bias, products, scales, out=products)


def copy_of(module: nn.Module) -> nn.Module:
    """With every linear layer in int8. The other weights are shared, not copied."""
    replacements: dict[int, object] = {id(weight): weight for weight in module.parameters()}
    replacements |= {id(m): Int8Linear(m) for m in module.modules() if isinstance(m, nn.Linear)}
    return copy.deepcopy(module, replacements)
