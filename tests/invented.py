"""A small invented world in the publishers' formats. No term, gene or patient in it is real."""

import gzip
import io
import json
import random
import tarfile
import zipfile

GENES = 60
SYSTEMS = 8
FINDINGS = 160


def term(finding):
    return f"HP:{9_100_000 + finding}"


def symbol(gene):
    return f"TOY{gene + 1}"


def findings_of(gene):
    return random.Random(gene).sample(range(FINDINGS), 6)


def table(rows, delimiter="\t"):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def hpo_release(release="2024-03-06", described=GENES - 10):
    """Return HPO's three files. Genes from `described` on have no disease yet."""
    terms = [("HP:0000001", "All", ""), ("HP:0000118", "Phenotypic abnormality", "HP:0000001")]
    terms += [("HP:0000005", "Mode of inheritance", "HP:0000001")]
    terms += [
        (f"HP:{9_000_000 + system}", f"Fault of system {system}", "HP:0000118") for system in range(SYSTEMS)
    ]
    terms += [(term(n), f"Finding {n}", f"HP:{9_000_000 + n % SYSTEMS}") for n in range(FINDINGS)]
    stanzas = [f"[Term]\nid: {id}\nname: {name}\n" + (up and f"is_a: {up}\n") for id, name, up in terms]
    annotations = [("database_id", "disease_name", "qualifier", "hpo_id", "reference", "frequency")]
    annotations += [
        (
            f"OMIM:{900_000 + gene}",
            f"Syndrome {gene + 1}",
            "",
            term(finding),
            f"PMID:{20_000_000 + gene}",
            "3/4",
        )
        for gene in range(described)
        for finding in findings_of(gene)
    ]
    links = [("ncbi_gene_id", "gene_symbol", "association_type", "disease_id")]
    links += [
        (f"NCBIGene:{1000 + g}", symbol(g), "MENDELIAN", f"OMIM:{900_000 + g}") for g in range(described)
    ]
    return {
        "hp.obo": "\n".join([f"format-version: 1.2\ndata-version: hp/releases/{release}\n", *stanzas]),
        "phenotype.hpoa": f"#version: {release}\n" + table(annotations),
        "genes_to_disease.txt": table(links),
    }


def old_gene_links(described=GENES - 10):
    """Return genes_to_phenotype.txt as it was until 2023. Its first disease is a susceptibility."""
    headings = ["entrez-gene-id", "entrez-gene-symbol", "HPO-Term-ID", "HPO-Term-Name", "Frequency-Raw"]
    headings += ["Frequency-HPO", "Additional Info from G-D source", "G-D source", "disease-ID for link"]
    rows = [
        (
            1000 + g,
            symbol(g),
            term(n),
            f"Finding {n}",
            "-",
            "",
            "-" if g else "susceptibility",
            "mim2gene",
            f"OMIM:{900_000 + g}",
        )
        for g in range(described)
        for n in findings_of(g)
    ]
    return f"#Format: {'<tab>'.join(headings)}\n{table(rows)}"


def swapped(text, first, second, delimiter="\t"):
    """Swap two columns of a table, but not their headings."""
    lines = text.splitlines()
    start = next(number for number, line in enumerate(lines, 1) if delimiter in line)
    rows = [line.split(delimiter) for line in lines[start:]]
    for row in rows:
        row[first], row[second] = row[second], row[first]
    return "\n".join([*lines[:start], table(rows, delimiter)])


def store(count):
    """Return the files in phenopacket-store's zip, with its summary table."""
    files = {"0.1.27/phenopacket_store.summary.tsv": table([("patient_id", "gene"), ("II-1", "TOY1")])}
    for number, case in enumerate(solved_cases(count, "published")):
        variant = {"variationDescriptor": {"geneContext": {"symbol": case["gene"]}}}
        cause = {"interpretationStatus": "CAUSATIVE", "variantInterpretation": variant}
        packet = {
            "id": f"PMID_{30_000_000 + number}_II-1",
            "phenotypicFeatures": [{"type": {"id": id}} for id in case["hpo"]],
            "interpretations": [
                {"progressStatus": "SOLVED", "diagnosis": {"genomicInterpretations": [cause]}}
            ],
        }
        files[f"0.1.27/{case['gene']}/{packet['id']}.json"] = json.dumps(packet)
    return files


def hgnc(genes=GENES):
    header = (
        "hgnc_id",
        "symbol",
        "locus_group",
        "entrez_id",
        "ensembl_gene_id",
        "prev_symbol",
        "alias_symbol",
    )
    rows = [
        (
            f"HGNC:{gene + 1}",
            symbol(gene),
            "protein-coding gene",
            1000 + gene,
            f"ENSG{gene + 1:011d}",
            f"OLD{gene + 1}",
            "",
        )
        for gene in range(genes)
    ]
    return table([header, *rows])


def g2p():
    header = ("gene symbol", "gene mim", "hgnc id", "disease name", "disease mim", "confidence")
    rows = [
        (symbol(g), "", g + 1, f"Syndrome {g + 1}", "", "strong", "biallelic", term(findings_of(g)[0]), "")
        for g in range(10)
    ]
    return table([(*header, "allelic requirement", "phenotypes", "publications"), *rows], ",")


def clinvar():
    counts = (
        "Total_alleles",
        "Submissions_reporting_this_gene",
        "Alleles_reported_Pathogenic_Likely_pathogenic",
    )
    rows = [(symbol(gene), 1000 + gene, 90, 80, 70, gene % 9) for gene in range(GENES)]
    header = ("#Symbol", "GeneID", "Total_submissions", *counts)
    return "#Overview of data in ClinVar by gene, dated November 7, 2021\n" + table([header, *rows])


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2024, 5, 1, 0, 0, 0)), text)
    return packed.getvalue()


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def published(release="2024-03-06", described=GENES - 10):
    """Return files by the names, and in the compression, that their publishers use."""
    pathway = table([("A pathway", "R-HSA-1", *map(symbol, range(5)))])
    return hpo_release(release, described) | {
        "hgnc_complete_set.txt": hgnc(),
        "gene_specific_summary.txt": clinvar(),
        f"DDG2P_{release}.csv.gz": gzip.compress(g2p().encode(), mtime=0),
        "ReactomePathways.gmt.zip": zipped({"ReactomePathways.gmt": pathway}),
    }


def solved_cases(count, name="case", genes=range(GENES - 10)):
    """Return patients with three findings of their gene's and one that is noise."""
    draw = random.Random(name)
    cases = []
    for number in range(count):
        gene = genes[number % len(genes)]
        findings = {*draw.sample(findings_of(gene), 3), draw.randrange(FINDINGS)}
        date = f"{2022 + number % 3}-06"
        cases.append(
            {"id": f"{name}{number}", "hpo": sorted(map(term, findings)), "gene": symbol(gene), "date": date}
        )
    return cases


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
