import io

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from extraction.formats import reading
from extraction.formats.problems import UnreadableFileError
from extraction.formats.word_numbering import spelled
from tests.documents import SCAN, pdf, word

FULL = "甲乙丙丁戊己庚辛壬癸" * 3


def read(content, name):
    return reading.read(io.BytesIO(content), name, "zh")


def test_markdown_reads_as_it_is_shown():
    content = """---
title: 手册
---
油路
====
<!-- 草稿 -->

**水泵**见[附录](http://example.org)，尺寸 10*20*30，按 <Enter>，*务必*断电：

1. 检查 `P_1`
2. 更换

| 部件 | 状态 |
| --- | --- |
| 轴承 | 磨损 |

```
# 不是标题
```
This line was wrapped by an editor at a fixed width, in the very
middle of a sentence.
"""
    [found] = read(content.encode(), "a.md")
    assert (found.heading, found.line) == ("油路", 8)
    assert found.text.split("\n") == [
        "水泵见附录，尺寸 10*20*30，按 <Enter>，务必断电：",
        "1. 检查 P_1",
        "2. 更换",
        "部件 | 状态",
        "轴承 | 磨损",
        "# 不是标题",
        "This line was wrapped by an editor at a fixed width, in the very middle of a sentence.",
    ]
    assert found.place_of(found.text.index("轴承")).line == 15


def test_a_heading_that_no_text_follows_is_not_lost():
    assert [r.text for r in read("甲。\n# 附则".encode(), "a.txt")] == ["甲。", "附则"]


def test_a_clause_in_a_headings_style_is_text():
    [found] = read("# 总则\n## 3.1 水泵应每日检查。\n甲。".encode(), "a.md")
    assert (found.heading, found.text) == ("总则", "3.1 水泵应每日检查。\n甲。")


def test_word_gives_paragraphs_and_tables_in_order_with_changes_accepted():
    def fill(document):
        document.sections[0].header.paragraphs[0].text = "内部资料"
        document.add_heading("供应商", 1)
        tracked = document.add_paragraph("水泵")._p
        for xml in (
            "<w:del {}><w:r><w:delText>正常</w:delText></w:r></w:del>",
            "<w:ins {}><w:r><w:t>漏水：</w:t></w:r></w:ins>",
        ):
            tracked.append(parse_xml(xml.format(nsdecls("w"))))
        document.add_paragraph("停机", style="List Number")
        table = document.add_table(2, 2)
        table.cell(0, 0).merge(table.cell(1, 0)).text = "甲厂"
        table.cell(0, 1).text, table.cell(1, 1).text = "轴承", "阀门"
        document.add_paragraph("完。")

    [found] = read(word(fill), "a.docx")
    assert (found.heading, found.text) == (
        "供应商",
        "水泵漏水：\n1. 停机\n甲厂 | 轴承\n甲厂 | 阀门\n完。",
    )


def test_words_automatic_numbers_read_as_it_shows_them():
    kinds = [
        ("chineseCountingThousand", "第%1条", 10),
        ("decimal", "%1.%2", 1),
        ("lowerLetter", "(%3)", 1),
    ]
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>'
        f'{"<w:isLgl/>" * (n == 1)}<w:lvlText w:val="{pattern}"/></w:lvl>'
        for n, (kind, pattern, start) in enumerate(kinds)
    )

    def fill(document):
        lists = document.part.numbering_part.element
        xml = f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>'
        lists.insert(0, parse_xml(xml))
        own, same, anew = (lists.add_num(90) for _ in range(3))
        anew.add_lvlOverride(0).add_startOverride(101)
        steps = [(own, 0), (own, 1), (own, 2), (own, 2), (same, 0), (own, 1), (anew, 0), (anew, 0)]
        for listed, depth in steps:
            numbered = document.add_paragraph("文")._p.get_or_add_pPr().get_or_add_numPr()
            numbered.get_or_add_ilvl().val, numbered.get_or_add_numId().val = depth, listed.numId
        document.add_paragraph("文", style="List Bullet")

    [found] = read(word(fill), "a.docx")
    marks = "第十条 10.1 (a) (b) 第十一条 11.1 第一百零一条 第一百零二条 •"
    assert found.text.split("\n") == [f"{mark} 文" for mark in marks.split()]
    assert [spelled(49, "upperRoman"), spelled(28, "upperLetter")] == ["XLIX", "BB"]


def test_a_pdfs_sentences_are_rejoined_over_lines_and_pages_without_their_headers():
    def page(number, *lines):
        body = [(760 - 18 * row, text) for row, text in enumerate(lines)]
        return [(800, "设备手册"), *body, (40, f"手册第{number + 10}页")]

    [found] = read(
        pdf(
            page(1, "总则", FULL, "水泵漏水。", FULL[:-2] + "轴承"),
            page(2, "磨损。", FULL, "（一）停机"),
        ),
        "a.pdf",
    )
    assert found.text.split("\n") == [
        "总则",
        FULL + "水泵漏水。",
        FULL[:-2] + "轴承磨损。",
        FULL,
        "（一）停机",
    ]
    assert [found.place_of(found.text.index(name)).page for name in ("轴承", "磨损")] == [1, 2]
    assert sorted((p.item, p.about) for p in found.problems) == [
        ("note", "手册第11页"),
        ("note", "设备手册"),
    ]


def test_an_english_pdf_gets_its_spaces_and_loses_only_the_hyphens_of_broken_words():
    lines = [
        "A high pump feeds the pressure line and the",
        "filter, whose housing needs regular mainte-",
        "nance because it stands beside a big high-",
        "pressure valve.",
    ]
    [found] = read(pdf([(700 - 14 * row, text) for row, text in enumerate(lines)]), "a.pdf")
    assert found.text == (
        "A high pump feeds the pressure line and the filter, whose housing needs regular "
        "maintenance because it stands beside a big high-pressure valve."
    )


def test_a_scan_is_refused_and_a_scanned_page_among_others_is_reported():
    with pytest.raises(UnreadableFileError, match=r"probably a scan.*OCR"):
        read(pdf(SCAN, SCAN), "a.pdf")
    [found] = read(pdf([(700, "水泵漏水。")], SCAN), "a.pdf")
    assert [str(problem)[:19] for problem in found.problems] == ["Page 2 is a picture"]


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.xls"])
def test_an_old_or_locked_file_under_a_new_name_says_what_to_do(name):
    with pytest.raises(UnreadableFileError, match=r"cannot be opened.*[Ss]ave it"):
        read(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), name)


def test_symbols_formulas_and_exponents_keep_their_meaning():
    def fill(document):
        paragraph = document.add_paragraph("10")
        for xml in (
            '<w:r {}><w:sym w:font="Symbol" w:char="F06D"/><w:t>m，</w:t></w:r>',
            "<m:oMath {}><m:r><m:t>p≤3MPa，</m:t></m:r></m:oMath>",
        ):
            paragraph._p.append(parse_xml(xml.format(nsdecls("w", "m"))))
        paragraph.add_run("10")
        paragraph.add_run("6").font.superscript = True

    for content, name in (word(fill), "a.docx"), ("10μm，p≤3MPa，10<sup>6</sup>".encode(), "a.md"):
        assert read(content, name)[0].text == "10μm，p≤3MPa，10⁶"
