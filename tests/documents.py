"""Small files in the formats that people bring."""

import io
import json
import zipfile

import docx
import xlsxwriter

from tests.texts import FAULT, PART, STATE

_FONTS = """
/Z << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H
  /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /DW 1000
    /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >>
    /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 /Ascent 880
      /Descent -120 /FontBBox [0 -120 1000 880] /ItalicAngle 0 /StemV 90 >> >>] >>
/L << /Type /Font /Subtype /Type1 /BaseFont /Courier >>
"""
SCAN = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"


def pdf(*pages):
    """A page is SCAN, or lines of (height above the foot, text) in 12-point type."""

    def drawn(height, text):
        font, code = ("L", "ascii") if text.isascii() else ("Z", "utf-16-be")
        return f"BT /{font} 12 Tf 72 {height} Td <{text.encode(code).hex()}> Tj ET"

    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
    ]
    for page in pages:
        content = page if page == SCAN else "\n".join(drawn(*line) for line in page)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R"
            f" /Resources << /Font << {_FONTS} >> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode()


def word(fill):
    document, file = docx.Document(), io.BytesIO()
    fill(document)
    document.save(file)
    return file.getvalue()


def workbook(*sheets):
    """Each sheet's rows start in column B."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def span(key, start, end, label, text):
    value = {"start": start, "end": end, "text": text, "labels": [label]}
    return {"id": key, "type": "labels", "value": value}


def link(first="a", second="b", **more):
    return {"type": "relation", "from_id": first, "to_id": second, "labels": [FAULT], **more}


PUMP_RESULTS = [span("a", 0, 2, PART, "水泵"), span("b", 2, 4, STATE, "漏水"), link()]
PUMP_STANDOFF = f"T1\t{PART} 0 2\t水泵\nT2\t{STATE} 2 4\t漏水\nR1\t{FAULT} Arg1:T1 Arg2:T2\t\n"


def label_studio(text, *annotations, **more):
    """One task. An annotation is a list of results, or all of its fields."""
    listed = [
        {"completed_by": number, **(own if isinstance(own, dict) else {"result": own})}
        for number, own in enumerate(annotations, 1)
    ]
    task = {"id": 7, "data": {"text": text}, "annotations": listed, **more}
    return json.dumps([task]).encode()
