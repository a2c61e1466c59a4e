import csv
import datetime
import gzip
import io
import json
import random
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from ranker.features.inputs.genes.files import gene_list_from_bytes
from ranker.features.inputs.variants.samples import WhichSample
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.candidates import resolve_candidates
from ranker.features.vocabulary.genes import GeneRecord, Genes

CLEAN = ("FBN1", "TTN", "NKX2-1")
KNOWN = (*CLEAN, "KMT2D", "NIPBL", "CBL", "WAS", "C9orf72", "MT-ND1", "GPR75-ASB3", "DMD", "NF1", "SCN1A")
GENES = Genes.from_records(
    [GeneRecord(symbol, hgnc) for hgnc, symbol in enumerate(KNOWN, 1)]
    + [GeneRecord("BSG", 99, aliases=["OK"])]
)


def read(text, name="genes.txt", **options):
    return gene_list_from_bytes(text.encode(), name, **options)


def symbols(genes):
    found = resolve_candidates(genes.names, GENES)
    return tuple(GENES.symbols[gene] for gene in found.genes) + tuple(one.given for one in found.unresolved)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "FBN1\nTTN\nNKX2-1",
        "\ufeffFBN1 \r\n\r\nTTN\r\nNKX2-1\r\nTTN\r\n",
        "FBN1\rTTN\rNKX2-1\r",
        "FBN1, TTN,\nNKX2-1",
        "FBN1 TTN NKX2-1",
        "Genes: FBN1; TTN and NKX2-1.",
        "Genes,FBN1,TTN,NKX2-1",
        "FBN1 Ttn nkx2-1",
        "fbn1 ttn\nNKX2-1",
        "Gene,Proband,Mother\nFBN1,het,\nTTN,hom,het\nNKX2-1,0/1,0/0",
        "FBN1/TTN\nNKX2-1",
        "FBN1 was checked\nTTN (not NF1)\nNKX2-1",
        "Gene,Second gene\nFBN1,TTN\nNKX2-1,",
        "Gene 1\tGene 2\tPrevious symbols\nFBN1\tTTN\tNF1\nNKX2-1\t\t",
        "#CHROM\tFILTER\tEXOMISER_GENE\tEXOMISER_GENE_SCORE\n1\tPASS\tFBN1\t1\n2\tPASS\tTTN\t1\n3\tPASS\tNKX2-1\t0",
        "FBN1\tPASS\nTTN\tHet\nNKX2-1\tHom",
        '["FBN1", "TTN", "NKX2-1"]',
        '{"genes": ["FBN1", "TTN", "NKX2-1"]}',
        "# my genes, filtered\nFBN1  # likely, not NF1\nTTN\nNKX2-1",
        "Candidates for patient P17\n\nGene\nFBN1\nTTN\nNKX2-1",
        "FBN1\nTTN\nGene\nNKX2-1",
        "1. FBN1\n2. TTN\n3. NKX2-1",
        "- FBN1 (fibrillin 1)\n- TTN titin\n- NKX2-1 c.1A>G",
        "FBN1 3\nTTN 12\nNKX2-1 1",
        "FBN1\t3\tmissense\nTTN\t12\tstop gained\nNKX2-1\t1\tmissense",
        "chr15,100,FBN1\nchr2,200,TTN\nchr14,300,NKX2-1",
        "```\ngene,n\nFBN1,1\n“TTN”,1\nNKX2–1,1\nTotal,3\n```",
        ",gene\n0,FBN1\n1,TTN\n2,NKX2-1",
        "sep=;\nGenes;;\n;;\nScore;Gene name;Symbol\n1,5;fibrillin;FBN1\n2;titin;TTN\n;;\n3;x;NKX2-1\n",
        'note,gene\n"two\nlines, NF1",FBN1\nb,"TTN,NKX2-1"\n',
        "#CHROM\tGENE\n15\tFBN1\n2\tTTN\n14\tNKX2-1",
    ],
)
def test_a_list_as_people_save_it_equals_the_clean_one(text):
    assert symbols(read(text)) == CLEAN


def test_lists_in_small_letters_and_of_bare_ids_keep_every_name():
    assert read("fbn1, ttn\nnf1, dmd").names == ("fbn1", "ttn", "nf1", "dmd")
    assert read("2200\n7273\n").names == ("2200", "7273")
    assert read("HGNC ID,x\n3603,1\n").names == ("HGNC:3603",)


def test_a_symbol_stays_with_its_id_so_that_they_can_be_compared():
    assert read("gene,entrez id\nFBN1,2200\n,7273\n").names == ("FBN1 (NCBIGene:2200)", "NCBIGene:7273")


def test_what_is_skipped_is_said():
    assert "my exome run" in read("my exome run\nFBN1").skipped[0]
    assert "column 2" in read("FBN1\t3\nTTN\t4").skipped[0]


def test_a_panelapp_export_is_joined_on_its_ids_and_lists_its_regions():
    rows = ["Entity Name\tEntity type\tGene Symbol\tHGNC", "OLD1\tgene\tOLD1\tHGNC:3603"]
    rows += ["FMR1_CGG\tstr\tFMR1\tHGNC:3775", "ISCA-1-Loss\tregion\t\t"]
    genes = read("\n".join(rows), "panel.tsv")
    assert genes.names == ("OLD1=HGNC:3603", "FMR1=HGNC:3775") and "ISCA-1-Loss" in genes.skipped[0]
    panel = {"genes": [{"gene_data": {"gene_symbol": "OLD1", "hgnc_id": "HGNC:3603"}}]}
    assert read(json.dumps(panel), "panel.json").names == ("OLD1=HGNC:3603",)


def test_a_workbook_is_read_past_its_cover_sheet_and_titles():
    rows = [["Exome 17"], [], ["n", "Gene"], [1, "FBN1"], [2, datetime.date(2024, 9, 6)], [3, 7273.0]]
    genes = gene_list_from_bytes(workbook(About=[["Made on Monday"]], Hits=rows), "genes.xlsx")
    assert genes.names == ("FBN1", "2024-09-06", "7273") and "About" in genes.skipped[-1]


def test_a_workbook_with_xml_entities_is_refused():
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(A=[["FBN1"]]))) as old, zipfile.ZipFile(data, "w") as new:
        for name in old.namelist():
            entity = b'<!DOCTYPE x [<!ENTITY a "TTN">]>' if "worksheets/" in name else b""
            new.writestr(name, entity + old.read(name))
    with pytest.raises(InputError, match="not a readable workbook"):
        gene_list_from_bytes(data.getvalue(), "genes.xlsx")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"\n# none\n", "names no gene"),
        ("a.csv", b"gene,score\n", "names no gene"),
        ("a.csv", b'gene,note\nFBN1,"open\nTTN,x\n', "quotation mark"),
        ("a.csv", b"gene,score\nFBN1,TTN,3\n", "more cells than the header"),
        ("a.csv", b"sample,gene\nA,FBN1\nB,TTN\n", "Which is the patient"),
        ("a.json", b'{"header": {}, "positions": [], "genes": [{"name": "FBN1"}]}', "Nirvana"),
        ("a.json", b'{"next": "page 2", "results": [{"gene_data": {}}]}', "one page"),
        ("a.xls", b"\xd0\xcf", "Save it as .xlsx"),
        ("a.xlsx", b"FBN1", "damaged"),
        ("a.txt.gz", gzip.compress(b"A" * 2**20) * 2000, "unpacks to over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_name_and_cause(name, data, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        gene_list_from_bytes(data, name)


def test_a_name_with_a_slash_is_not_split_into_an_alias():
    assert symbols(read("OK/SW-cl.16\nFBN1")) == ("FBN1", "OK/SW-cl.16")


def test_words_and_columns_that_are_not_used_are_named():
    [remark] = resolve_candidates(read("TTN was checked").names, GENES).changed
    assert remark.given == "was checked"
    assert "Nearest gene, column 3" in read("Gene,Nearest gene,\nFBN1,TTN,x\n").skipped[0]


def test_a_table_of_several_people_gives_only_the_patients_genes():
    text = "#mode\tfamily_id\tsample_id\tgene\nx\tf1\tann\tFBN1;TTN\nx\tf2\tbob\tNF1\n"
    genes = read(text, sample="ann")
    assert (genes.names, genes.sample) == (("FBN1", "TTN"), "ann") and "bob" in genes.skipped[0]
    assert read(text, people=["bob"]).names == ("NF1",)
    with pytest.raises(WhichSample, match="ann, bob"):
        read(text, sample="cid")
    with pytest.raises(InputError, match="blank"):
        read(text + "x\tf2\t\tDMD\n", sample="bob")


def test_a_panel_keeps_each_genes_best_rating_and_its_inheritance():
    rows = [("A1", "3", "BIALLELIC"), ("B1", "1", ""), ("C1", "0", ""), ("B1", "2", "MONOALLELIC")]
    expected = (("A1", "green", "BIALLELIC"), ("B1", "amber", "MONOALLELIC"), ("C1", "red", ""))
    header = ("Gene Symbol", "GEL_Status", "Model_Of_Inheritance")
    assert read("\n".join(map("\t".join, [header, *rows]))).panel == expected
    assert gene_list_from_bytes(workbook(Panel=[header, *rows]), "panel.xlsx").panel == expected
    entities = [
        {"gene_data": {"gene_symbol": gene}, "confidence_level": level, "mode_of_inheritance": mode}
        for gene, level, mode in rows
    ]
    assert read(json.dumps({"genes": entities[:3], "strs": entities[3:]})).panel == expected
    assert read("gene,rating\nA1,Amber").panel == (("A1", "amber", ""),)
    assert "rating for: B1" in read("gene,GEL_Status\nA1,3\nB1,?").skipped[0]
    assert read("gene,rating\nA1,3").panel == ()


def written_somehow(genes, rng):
    """Return a file's bytes and name."""
    spelt = [rng.choice([gene, gene, gene.lower(), gene.title()]) for gene in genes]
    per_row = rng.choice([1, 1, 2, 3])
    rows = [spelt[start : start + per_row] for start in range(0, len(spelt), per_row)]
    if rng.random() < 0.6:
        header = [rng.choice(["Gene", "SYMBOL", "gene_symbol"]), "Second gene", "Gene 3"][:per_row]
        rows = [header, *(row + [""] * (per_row - len(row)) for row in rows)]
        others = {"Score": "0.5", "FILTER": "PASS", "Note": "unlike TSC1, rare", "Sample": "P1", "": "7"}
        for heading in rng.sample(sorted(others), rng.randrange(4)):
            place = rng.randrange(len(rows[0]) + 1)
            for row in rows:
                row.insert(place, heading if row is header else others[heading])
    elif rng.random() < 0.5:
        rows = [[rng.choice([" ", "; ", " and "]).join(row)] for row in rows]
    rows.insert(rng.randrange(len(rows) + 1), [])
    rows = rng.choice([[], [["Candidates for review"]], [["# exported on Monday"]]]) + rows
    if rng.random() < 0.04:
        return workbook(Genes=rows), "genes.xlsx"
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = rng.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=rng.choice(",;\t"), quoting=quoting, lineterminator=ending).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"])), "genes.csv"


def test_a_list_in_any_layout_comes_back_the_same():
    rng = random.Random(0)
    for _ in range(600):
        genes = rng.sample(KNOWN, rng.randint(1, 8))
        data, name = written_somehow(genes, rng)
        assert sorted(symbols(gene_list_from_bytes(data, name))) == sorted(genes), data


@pytest.mark.parametrize(
    "text",
    [
        "Candidate genes FBN1 NKX2-1\nTTN",
        "FBN1:c.1A>G\nNM_001267550.2(TTN):c.2T>C (p.Met1Thr)\nNKX2-1",
        "FBN1::TTN+NKX2-1",
        "FBN1,AD\nTTN,AR\nNKX2-1,AD",
        'Gene,Overlapping genes\nFBN1,"TTN, NKX2-1"',
    ],
)
def test_genes_are_found_in_a_title_a_variant_and_a_further_column(text):
    assert set(symbols(read(text))) == set(CLEAN)


@pytest.mark.parametrize("text", ["Gene,Indiv\nFBN1,kid\nTTN,mum", "Gene,kid,mum\nFBN1,0/1,0/0\nTTN,0/0,0/1"])
def test_the_named_sample_is_found_under_any_heading_or_as_one(text):
    genes = read(text, sample="kid")
    assert genes.names == ("FBN1",) and genes.skipped


def test_a_small_number_beside_a_symbol_is_no_id():
    genes = Genes.from_records([GeneRecord("A2M", 7, entrez=2), GeneRecord("TTN", 8)])
    found = resolve_candidates(read("TTN (2)\nNOSUCH (2)").names, genes)
    assert genes.symbols.take(found.genes) == ["TTN"] and len(found.unresolved) == 1


def test_a_cell_that_is_struck_through_is_refused_by_name():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Genes=[["Gene"], ["FBN1"], ["TTN"]])))
    book["Genes"]["A4"].font = Font(strike=True)  # an empty cell says nothing
    book.save(data := io.BytesIO())
    assert gene_list_from_bytes(data.getvalue(), "a.xlsx").names == ("FBN1", "TTN")
    book["Genes"]["A3"].font = Font(strike=True)
    book.save(data := io.BytesIO())
    with pytest.raises(InputError, match="'TTN' in A3 is struck through"):
        gene_list_from_bytes(data.getvalue(), "a.xlsx")


def test_a_cell_that_is_struck_through_in_part_is_refused_by_name():
    def saved_by_excel(font):
        """Excel keeps its texts in one table, where openpyxl writes each in its cell."""
        text = f"<si><r><t>TTN, </t></r><r><rPr>{font}</rPr><t>NF1</t></r></si>"
        types = '<Override PartName="/xl/texts.xml" ContentType="' + SHARED_STRINGS + '"/></Types>'
        source = zipfile.ZipFile(io.BytesIO(workbook(Genes=[["FBN1"], [0]])))
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            archive.writestr("xl/texts.xml", f'<sst xmlns="{SHEET_MAIN_NS}">{text}</sst>')
            for name in source.namelist():
                part = source.read(name).decode().replace('t="n"', 't="s"').replace(SHARED_STRINGS, "unused")
                archive.writestr(name, part.replace("</Types>", types))
        return data.getvalue()

    assert gene_list_from_bytes(saved_by_excel("<b/>"), "a.xlsx").names == ("FBN1", "TTN", "NF1")
    with pytest.raises(InputError, match="'TTN, NF1' in A2 is struck through"):
        gene_list_from_bytes(saved_by_excel("<strike/>"), "a.xlsx")
