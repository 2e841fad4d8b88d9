import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text.names import fold, fold_with_origins
from extraction.text.passages import passages
from extraction.text.sentences import sentences


def pieces(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    "expected",
    [
        ["他说：“停机！”", "油压为3.5兆帕。"],
        ["1. 检查油路；\r\n", "2. 更换滤芯"],
        ["See Fig. 2, e.g. Pump A. B runs at 3.5 bar. ", "It leaks."],
        [
            "他说：“停机！快走。”",
            "大家喊“撤！”就跑了。",
            "“好。”他答道。",
            "油泵（已停用。勿动）在左舷。",
        ],
        [
            "步骤如下：1. 断电；2.3. 验电。",
            "3．挂牌。",
            "见《为何漏油？》一文。",
            "详见 a.cn/?id=3。",
        ],
        ["轴承磨损.", "更换后为0.5mm。", "“未闭合的引号。", "照常切分。"],
        ["Acme Co., Ltd. Shanghai sent No. 5 on Jan. 3 to the U.S. Navy. ", "Dr. J. Li saw it. "],
        [
            "It came from Acme Inc. ",
            "The oil was at 40 °C. ",
            "Seals, pins etc. were worn! ",
            "Why?",
        ],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert pieces("".join(expected), sentences("".join(expected))) == expected


def test_a_list_stays_with_its_lead_in():
    listed = "包括：\n" + "".join(f"（{n}）{'甲' * 90}；\n" for n in "一二三四")
    text = "乙" * 180 + "。\n" + listed + "丙" * 100 + "。"
    assert any(listed in passage for passage in pieces(text, passages(text, "zh")))


def test_an_endless_sentence_is_cut_at_its_pauses():
    text = ("甲" * 29 + "，") * 100
    cut = pieces(text, passages(text, "zh"))
    assert all(passage.endswith("，") and len(passage) <= 600 for passage in cut)


@given(
    st.lists(
        st.sampled_from(["甲" * 70, "𠮷", "。", "：", "\n", "（1）", " " * 90, "a. B"]),
        min_size=1,
        max_size=60,
    ),
    st.lists(st.tuples(st.integers(0, 1500), st.integers(1, 120)), max_size=5),
)
def test_passages_tile_the_text_and_spare_what_must_stay_whole(parts, spans):
    text = "末".join(("".join(parts[::2]), "".join(parts[1::2])))
    keep_whole = [(start, start + length) for start, length in spans]
    cut = passages(text, "zh", keep_whole)
    assert "".join(pieces(text, cut)) == text
    assert all(passage.strip() for passage in pieces(text, cut))
    assert not any(start < at < end for at, _ in cut for start, end in keep_whole)


def test_names_fold_width_case_and_spacing():
    assert fold("Ｃ 919 Ⅱ") == fold("c919ii") != fold("c919")
    assert fold_with_origins("A ㎏𠮷") == ("akg𠮷", [0, 2, 2, 3])


def test_labels_that_overlap_all_the_way_make_no_endless_passage():
    text = ("甲" * 99 + "。") * 120
    cut = passages(text, "zh", [(start, start + 150) for start in range(0, len(text), 100)])
    assert [end - start for start, end in cut] == [4900, 4900, 2200]


def test_an_article_of_a_law_stays_in_one_passage():
    sentence = "甲" * 79 + "。"
    articles = [
        f"第{name}条 {sentence * count}\n" for name, count in zip("一二三", (4, 1, 2), strict=True)
    ]
    text = "".join(articles)
    cut = [text[start:end] for start, end in passages(text, "zh")]
    assert cut == [articles[0], articles[1] + articles[2]]
