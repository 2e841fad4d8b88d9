"""Characters that a document draws by other means than spelling them."""

from string import ascii_letters

_RAISED = dict(zip("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", strict=True))
_GREEK = "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"
_SIGNS = (0xA3, 0xA5, 0xAC, 0xAE, 0xB0, 0xB1, 0xB3, 0xB4, 0xB7, 0xB8, 0xB9, 0xBB, 0xC6, 0xD6, 0xD7)
_SYMBOL_FONT = {
    **{ord(sign): sign for sign in " !#%&()+,./0123456789:;<=>?[]"},
    **dict(zip(map(ord, ascii_letters), _GREEK, strict=True)),
    **dict(zip(_SIGNS, "≤∞←→°±≥×•÷≠≈∅√⋅", strict=True)),
    ord("-"): "−",
}


def raised(text: str) -> str:
    """10⁶ must not become 106. A raised word or reference stays as it is."""
    is_number = all(character in _RAISED for character in text)
    return "".join(map(_RAISED.__getitem__, text)) if is_number else text


def symbol(font: str, code: int) -> str:
    """Of a font with a code of its own. One that is not known shows as a replacement mark."""
    return _SYMBOL_FONT.get(code & 0xFF, "\ufffd") if font == "Symbol" else "\ufffd"
