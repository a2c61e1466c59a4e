import io
import zipfile

import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from ranker.features.inputs.letters import letter_text
from ranker.features.support.errors import InputError

SCHEMAS = "http://schemas.openxmlformats.org"


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def word_file(body):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="r1" '
            f'Type="{SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
            "</Relationships>",
        )
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" '
            f'xmlns:r="{SCHEMAS}/officeDocument/2006/relationships"><w:body>{body}</w:body></w:document>',
        )
    return file.getvalue()


def pdf_file(*pages):
    """A page is its text, or None for a picture."""
    file = io.BytesIO()
    with PdfPages(file) as pdf:
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.9, text) if text else figure.figimage([[0, 1], [1, 0]])
            pdf.savefig(figure)
    return file.getvalue()


def test_a_word_file_keeps_its_rows_and_insertions_but_not_its_deletions():
    row = f"<w:tbl><w:tr><w:tc>{paragraph('Seizures')}</w:tc><w:tc>{paragraph('No')}</w:tc></w:tr></w:tbl>"
    tracked = (
        "<w:p><w:del><w:r><w:delText>Tremor</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>Ataxia</w:t></w:r></w:ins></w:p>"
    )
    assert (
        letter_text(word_file(paragraph("Dear Dr") + row + tracked), "a") == "Dear Dr\nSeizures\tNo\nAtaxia"
    )


def test_a_pdf_is_read_page_by_page():
    assert letter_text(pdf_file("She has no", "seizures."), "a.pdf") == "She has no\fseizures."


@pytest.mark.parametrize(("pages", "number"), [([None], 1), (["She has ataxia. " * 7, None], 2)])
def test_a_scanned_page_is_refused_by_name(pages, number):
    with pytest.raises(InputError, match=rf"Page {number} of a\.pdf is a scan"):
        letter_text(pdf_file(*pages), "a.pdf")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.4 and no more", "damaged"),
        (word_file(paragraph("Ataxia"))[:200], "damaged"),
        (word_file("<w:p/>"), "no text"),
        (b"{\\rtf1 Ataxia}", "not a .docx or PDF"),
    ],
    ids=["cut PDF", "cut Word file", "empty", "RTF"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        letter_text(data, "a")


def test_words_that_are_struck_through_are_refused_by_name():
    def letter(font):
        return word_file(
            f"<w:p><w:r><w:t>Ataxia, </w:t></w:r><w:r><w:rPr>{font}</w:rPr><w:t>tremor</w:t></w:r></w:p>"
        )

    assert letter_text(letter('<w:strike w:val="0"/>'), "a") == "Ataxia, tremor"
    for font in ("<w:strike/>", '<w:dstrike w:val="true"/>'):
        with pytest.raises(InputError, match="struck through: 'tremor'"):
            letter_text(letter(font), "a")
