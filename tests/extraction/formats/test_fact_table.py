import io
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from extraction.formats import limits, reading, spreadsheet
from extraction.formats.choices import Choices
from extraction.formats.graph import Edge
from extraction.formats.problems import UnreadableFileError
from extraction.types import Entity, Fact
from tests.documents import workbook
from tests.graphs import HAS, PART, STATE, graph_of

EXPECTED = [("水泵", "故障", "漏水, 渗油"), ("6205", "故障", "磨损")]


def read(content, name="facts.csv", encoding="utf-8", **choices):
    data = content if isinstance(content, bytes) else content.encode(encoding)
    return reading.read(io.BytesIO(data), name, "zh", Choices(**choices))


def facts(records):
    return [t.fact_in(record.text) for record in records for t in record.all_triples()]


def names(records):
    return [(head.name, relation, tail.name) for head, relation, tail in facts(records)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        'head,relation,tail\n水泵,故障,"漏水, 渗油"\n6205,故障,磨损\n',
        'Head, Relation, TAIL,\r\n水泵, 故障, "漏水, 渗油",\r\n,,,\r\n6205 ,故障,磨损,',
        "已知故障\n\n关系;尾实体;备注;头实体\n故障;漏水, 渗油;旧;水泵\n\n故障;磨损;;6205\n",
        "头实体\t关系\t尾实体\r水泵\t故障\t漏水, 渗油\r头实体\t关系\t尾实体\r6205\t故障\t磨损",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content, encoding):
    assert names(read(content, encoding=encoding)) == EXPECTED


def test_a_workbook_gives_every_sheet_with_the_header_and_its_row_numbers():
    header = ["头实体", "关系", "尾实体"]
    sheets = (
        [["说明"]],
        [[], ["已知故障"], header, EXPECTED[0]],
        [header, [], [6205, "故障", "磨损"]],
    )
    records = read(workbook(*sheets), "FACTS.XLSX")
    assert names(records) == EXPECTED
    assert [record.line for record in records] == [4, 3]


def test_a_merged_head_holds_for_each_of_its_rows_and_a_hidden_sheet_is_not_read():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["head", "relation", "tail"])
        sheet.merge_range("A2:A3", "水泵")
        sheet.merge_range("B2:B3", "故障")
        sheet.write_column("C2", ["漏水", "异响"])
        hidden = book.add_worksheet()
        hidden.write_row("A1", ["head", "relation", "tail"])
        hidden.write_row("A2", ["轴承", "故障", "磨损"])
        hidden.hide()
    assert names(read(file.getvalue(), "a.xlsx")) == [("水泵", "故障", s) for s in ("漏水", "异响")]


def test_a_short_or_long_row_is_reported_with_its_line():
    records = read('head,relation,tail\n"水\n泵",故障,漏水\n轴承,故障\n阀门,故障,漏水,渗油\n')
    assert names(records) == [("水\n泵", "故障", "漏水")]
    assert [problem.line for record in records for problem in record.problems] == [4, 5]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("水泵,故障,漏水\n", "a.csv", "Choose the column"),
        ("head,relation,tail\n", "a.csv", "no row"),
        ("head,relation,tail,头实体\na,b,c,d\n", "a.csv", "Two columns"),
        ('head,relation,tail\n"水泵,故障,漏水\n轴承,故障,磨损\n', "a.csv", "line 2: A quotation"),
        ("head,relation,tail\n", "a.xlsx", "cannot be opened"),
        (workbook([["a"]])[:-200], "a.xlsx", "cannot be opened"),
    ],
    ids=range(6),
)
def test_a_table_that_cannot_be_read_names_the_cause(content, name, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(content, name)


def test_a_workbook_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_DOCUMENT_MEGABYTES", 0.001)
    with pytest.raises(UnreadableFileError, match="unpacks"):
        read(workbook([["a"]]), "a.xlsx")


name_texts = (
    st.text("=@-\"',;\\\n 𠮷a", min_size=1).map(str.strip).filter(lambda name: name[:1] not in "'")
)


@given(st.lists(st.tuples(name_texts, name_texts), min_size=1))
def test_the_graphs_own_csv_reads_back(pairs):
    graph = graph_of([], [Edge(h, PART, HAS, t, STATE, quote=t) for h, t in pairs])
    expected = [Fact(Entity(h, PART), HAS, Entity(t, STATE)) for h, t in pairs]
    assert facts(read(b"".join(spreadsheet.write_facts(graph)))) == expected


def test_an_old_workbook_reads_like_a_new_one():
    records = read((Path(__file__).parent / "facts.xls").read_bytes(), "facts.xls")
    assert names(records) == [("水泵", "故障", "漏水"), ("水泵", "故障", "异响"), EXPECTED[1]]
    assert [record.line for record in records] == [5, 6, 7]


def test_a_stray_cell_in_the_far_corner_is_refused_before_room_is_made_for_it():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", "水泵漏水"])
        sheet.write("XFD1048576", "x")
    with pytest.raises(UnreadableFileError, match="row 1048576 and column 16384"):
        read(file.getvalue(), "a.xlsx")


@pytest.mark.parametrize(
    ("content", "name", "column"),
    [
        ('故障台账\n\n编号;现象 描述\n7;"水泵漏水;\r\n停机"\n;\n', "a.csv", "现象描述"),
        ('ID\tText\r7\t"水泵漏水;\r停机"', "a.tsv", ""),
        (workbook([["台账"], [], ["编号", "现象"], [7, "水泵漏水;\n停机"]]), "a.xlsx", "现象"),
        ('{"id": 7, "Body": "水泵漏水;\\n停机"}', "a.json", "body"),
    ],
    ids=range(4),
)
def test_a_column_gives_texts(content, name, column):
    found = read(content, name, text_column=column)
    assert [(record.id, record.text) for record in found] == [("7", "水泵漏水;\n停机")]


def test_a_table_without_a_header_is_read_by_position():
    chosen = {"head_column": "#3", "tail_column": "#1", "relation": "故障"}
    assert names(read("漏水,旧,水泵\n磨损,新,轴承", **chosen))[0] == ("水泵", "故障", "漏水")


def test_a_column_that_is_not_there_is_answered_with_those_that_are():
    with pytest.raises(UnreadableFileError, match="The table has: 序号, 供应商, 产品, 地区"):
        read("名录;;;二月\n序号;供应商;产品;地区\n1;甲厂;水泵;上海\n", text_column="正文")


def test_a_sheet_that_is_passed_over_is_reported_and_a_later_one_is_named():
    found = read(workbook([["text"], ["甲"]], [["说明"]], [["text"], ["乙"]]), "a.xlsx")
    assert [(record.text, record.file) for record in found] == [
        ("甲", ""),
        ("乙", "a.xlsx [Sheet3]"),
    ]
    assert "“Sheet2”" in str(found[1].problems[0])


def test_aliases_come_from_several_columns_and_keep_a_companys_comma():
    [found] = read('名称,类型,别名1,别名2\n甲厂,组织,甲公司、甲,"Jia Co., Ltd."\n')
    assert (found.text, found.aliases) == ("甲厂", ("甲公司", "甲", "Jia Co., Ltd."))


def test_rows_above_the_header_are_listed_and_a_cell_in_the_data_is_no_header():
    [found] = read("台账\n1,水泵\n编号,现象\n2,漏水\n", text_column="现象")
    assert [(p.line, p.item) for p in found.problems] == [(1, "note"), (2, "row")]
    with pytest.raises(UnreadableFileError, match="The table has: 栏目, 说明"):
        read("栏目,说明\n标题,甲\n内容,乙\n日期,丙\n")


def test_a_code_fence_around_a_table_is_no_row():
    [row] = read("```csv\ntext\n水泵漏水\n```\n".encode())
    assert (row.text, row.line, row.problems) == ("水泵漏水", 3, [])
