import pytest

from extraction.distant.matching import Matcher, clearly_typed
from extraction.types import Entity, Mention


def matcher(*names):
    return Matcher(clearly_typed(Entity(name, "part") for name in names))


@pytest.mark.parametrize(
    ("names", "text", "found"),
    [
        (["水泵", "水泵轴承", "轴承"], "水泵轴承比轴承贵", ["水泵轴承", "轴承"]),
        (["abs泵"], "ＡＢＳ泵和Abs 泵", ["ＡＢＳ泵", "Abs 泵"]),
        (["pump"], "Pump, pumps, repump, ｐｕｍｐｓ, pump2", ["Pump"]),
        (["oil", "oil pump"], "oil pumping", ["oil"]),
        (["cafe", "caf"], "café", []),
        (["strasse"], "die Straße", ["Straße"]),
        (["4缸"], "14缸与4缸", ["4缸"]),
        ([" "], "水 泵", []),
        ([], "水泵", []),
    ],
)
def test_the_longest_whole_name_is_matched_in_any_spelling(names, text, found):
    assert [mention.name_in(text) for mention in matcher(*names).longest(text)] == found


def test_offsets_count_code_points():
    assert matcher("𠮷利", "水泵").longest("🚗𠮷利的㎏水泵") == [
        Mention(1, 3, "part"),
        Mention(5, 7, "part"),
    ]


def test_a_name_keeps_its_usual_type_and_is_dropped_when_that_is_in_doubt():
    usual = [Entity("Seal", "part")] * 3 + [Entity("seal", "fault")]
    doubtful = [Entity("crack", "part"), Entity("crack", "fault")]
    assert clearly_typed(usual + doubtful) == [Entity("seal", "part")]
