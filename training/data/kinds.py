"""Every kind of file that the data folder takes: what it is, how to tell it, and where it is published."""

import re
from dataclasses import dataclass, field
from enum import StrEnum


class Kind(StrEnum):
    """Catalogues store these values, so they never change. Files are checked in this order."""

    HGNC = "hgnc"
    HPO_ONTOLOGY = "hpo_ontology"
    HPO_GENE_LINKS = "hpo_gene_links"
    HPO_ANNOTATIONS = "hpo_annotations"
    CLINVAR = "clinvar"
    GNOMAD = "gnomad"
    G2P = "g2p"
    CLINGEN = "clingen"
    PHENOPACKET_STORE = "phenopacket_store"
    CADA = "cada"
    PUBLIC_REFERRALS = "public_referrals"
    GO = "go"
    GOA = "goa"
    REACTOME = "reactome"
    INTERACTIONS = "interactions"
    ORPHANET = "orphanet"
    DOCUMENTS = "documents"
    GENE2PUBMED = "gene2pubmed"
    PUBMED = "pubmed"
    PMC = "pmc"
    MONDO = "mondo"
    ICD10 = "icd10"
    RECORD_FREQUENCIES = "record_frequencies"
    LAB_ASSERTIONS = "lab_assertions"
    LAB_CASES = "lab_cases"


HPO_RELEASE = (Kind.HPO_ONTOLOGY, Kind.HPO_GENE_LINKS, Kind.HPO_ANNOTATIONS)
PUBLIC_CASES = (Kind.PHENOPACKET_STORE, Kind.CADA, Kind.PUBLIC_REFERRALS)
GRAPH = (Kind.GO, Kind.GOA, Kind.REACTOME, Kind.INTERACTIONS)
DOCUMENTS = (Kind.DOCUMENTS, Kind.ORPHANET, Kind.PMC, Kind.PUBMED, Kind.CLINGEN)
REQUIRED = (Kind.HGNC, *HPO_RELEASE)


@dataclass(frozen=True)
class Publication:
    title: str
    licence: str
    opening: str = ""  # a pattern that the file's first lines match
    names: str = ""  # a pattern for its usual name, so that a damaged copy is refused and not passed over
    dated: str = ""  # a pattern for the release date in its first lines
    cells: dict[str, str] = field(default_factory=dict)  # by column, a pattern that its cells match
    addresses: tuple[str, ...] = ()
    many: bool = False  # files of different names add to each other
    private: bool = False


HPO_DOWNLOADS = "https://github.com/obophenotype/human-phenotype-ontology/releases"
G2P_DOWNLOADS = "https://ftp.ebi.ac.uk/pub/databases/gene2phenotype/G2P_data_downloads/"
DATE = r"(\d{4}-\d\d-\d\d)"
FIRST_GENES_TO_DISEASE = "2023-06"  # earlier HPO releases link genes to diseases in genes_to_phenotype.txt
_DISEASE = r"(?!NCBIGene|HP:|PMID)[A-Za-z]+:\d+"
_SYMBOL = r"(?!\d+$|ENSG\d|HGNC:)\S+"
_HPO_LICENCE = "HPO's own: credit it, show its version, do not alter it"
_CADA = (
    "https://raw.githubusercontent.com/Chengyao-Peng/CADA/56e42ec7fd154a036bb189732c802e2b9eb93459"
    "/data/processed/cases"
)

PUBLICATIONS = {
    Kind.HGNC: Publication(
        "HGNC genes",
        "CC0",
        opening=r"\Ahgnc_id\tsymbol\t",
        names=r"hgnc_complete_set",
        cells={
            "hgnc_id": r"(HGNC:)?\d+",
            "symbol": _SYMBOL,
            "entrez_id": r"\d+(\.0)?",
            "ensembl_gene_id": r"ENSG\d+",
            "locus_group": r"protein-coding gene|non-coding RNA|pseudogene|other|phenotype|withdrawn",
        },
        addresses=(
            "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt",
        ),
    ),
    Kind.HPO_ONTOLOGY: Publication(
        "HPO terms",
        _HPO_LICENCE,
        opening=r"^data-version: hp/|^ontology: hp\b",
        names=r"hp\.obo",
        dated=rf"^data-version: .*?{DATE}",
        addresses=(f"{HPO_DOWNLOADS}/latest/download/hp.obo",),
    ),
    Kind.HPO_GENE_LINKS: Publication(
        "HPO gene links",
        _HPO_LICENCE,
        opening=r"\Ancbi_gene_id\t.*disease_id|\A#Format: entrez-gene-id.*disease-ID",
        names=r"genes_to_disease",
        cells={
            "ncbi_gene_id|entrez-gene-id": r"(NCBIGene:)?\d+",
            "disease_id|disease-ID for link": _DISEASE,
            "association_type": r"[A-Za-z_ -]+",
        },
        addresses=(f"{HPO_DOWNLOADS}/latest/download/genes_to_disease.txt",),
    ),
    Kind.HPO_ANNOTATIONS: Publication(
        "HPO annotations",
        _HPO_LICENCE,
        opening=r"^#?database_?id\tdisease_?name\t",
        names=r"phenotype\.hpoa",
        cells={
            "database_id": _DISEASE,
            "disease_name": r"(?![A-Z]+:\d+$).+",
            "qualifier": r"NOT",
            "hpo_id": r"HP:(?!004028\d)\d{7}",
            "reference": r"(?!HP:)\w+:.+",
        },
        dated=rf"^#(?:version|date): *{DATE}",
        addresses=(f"{HPO_DOWNLOADS}/latest/download/phenotype.hpoa",),
    ),
    Kind.CLINVAR: Publication(
        "ClinVar gene counts",
        "public domain (unconfirmed)",
        opening=r"^#Symbol\tGeneID\tTotal_submissions",
        names=r"gene_specific_summary",
        cells={"Symbol": _SYMBOL, "GeneID": r"-?\d+"},
        dated=r"\A#.* dated (\w+ \d+, \d{4})",
        addresses=("https://ftp.ncbi.nlm.nih.gov/pub/clinvar/tab_delimited/gene_specific_summary.txt",),
    ),
    Kind.GNOMAD: Publication(
        "gnomAD constraint",
        "CC0 (unconfirmed)",
        opening=r"\Agene\t.*\toe_lof_upper\b",
        names=r"gnomad.*by_gene",
        cells={"gene_id": r"ENSG\d+", "obs_mis": r"\d+(\.0*)?", "oe_lof_upper": r"[\d.]+(e[-+]?\d+)?"},
        addresses=(
            "https://storage.googleapis.com/gcp-public-data--gnomad/release/2.1.1/constraint"
            "/gnomad.v2.1.1.lof_metrics.by_gene.txt.bgz",
        ),
    ),
    Kind.G2P: Publication(
        "Gene2Phenotype",
        "CC BY 4.0",
        opening=r'\A.*gene symbol"?,"?gene mim',
        names=r"\w*G2P.*\.csv",
        cells={
            "hgnc id": r"(HGNC:)?\d+",
            "phenotypes": r"HP:\d{7}.*",
            "confidence|confidence category|DDD category": r"[A-Za-z ]+",
        },
        addresses=(G2P_DOWNLOADS,),
        many=True,
    ),
    Kind.CLINGEN: Publication(
        "ClinGen gene-disease validity",
        "CC0 (unconfirmed)",
        opening=r"GeneValidityProposition|genegraph\.clinicalgenome\.org",
        names=r"gene-validity-jsonld",
        addresses=("https://storage.googleapis.com/genegraph-public/gene-validity-jsonld-latest.tar.gz",),
    ),
    Kind.PHENOPACKET_STORE: Publication(
        "phenopacket-store cases",
        "BSD 3-Clause",
        addresses=(
            "https://github.com/monarch-initiative/phenopacket-store/releases/latest/download"
            "/all_phenopackets.zip",
        ),
    ),
    Kind.CADA: Publication(
        "CADA cases",
        "GPL-3.0 repository",
        opening=r"\APatient:[^\t\n]*\t[^\t\n]*\tEntrez:\d+\tHP:",
        names=r"(cada_)?cases_(train|validate)\.tsv",
        addresses=(f"{_CADA}/cases_train.tsv", f"{_CADA}/cases_validate.tsv"),
        many=True,
    ),
    Kind.PUBLIC_REFERRALS: Publication(
        "Published referrals of other clinics", "each cohort's own", many=True
    ),
    Kind.GO: Publication(
        "Gene Ontology terms",
        "CC BY 4.0 (unconfirmed)",
        opening=r"^ontology: go\b",
        names=r"go(-basic)?\.obo",
        dated=rf"^data-version: .*?{DATE}",
        addresses=("https://purl.obolibrary.org/obo/go/go-basic.obo",),
    ),
    Kind.GOA: Publication(
        "Gene Ontology annotations",
        "CC BY 4.0 (unconfirmed)",
        opening=r"\A!gaf-version",
        names=r"(goa_human|HUMAN-uniprot)\.gaf",
        dated=rf"^!(?:date-)?generated: *{DATE}",
        addresses=("https://current.geneontology.org/annotations/gaf/HUMAN-uniprot.gaf.gz",),
    ),
    Kind.REACTOME: Publication(
        "Reactome pathways",
        "CC0 (unconfirmed)",
        opening=r"\A[^\t\n]+\tR-HSA-\d+\t",
        names=r"ReactomePathways\.gmt",
        addresses=("https://reactome.org/download/current/ReactomePathways.gmt.zip",),
    ),
    Kind.INTERACTIONS: Publication(
        "HuRI interactions",
        "CC BY 4.0 (unconfirmed)",
        opening=r"\AENSG\d+\tENSG\d+$",
        names=r"HuRI\.tsv",
        addresses=("https://interactome-atlas.org/data/HuRI.tsv",),
    ),
    Kind.ORPHANET: Publication(
        "Orphanet definitions",
        "CC BY 4.0",
        opening=r"<JDBOR\b",
        names=r"en_product1\.xml",
        dated=rf'<JDBOR date="{DATE}',
        addresses=("https://www.orphadata.com/data/xml/en_product1.xml",),
    ),
    Kind.DOCUMENTS: Publication(
        "Documents about genes",
        "as you obtained them",
        opening=r'\A(?=.*"genes" *:)(?=.*"text" *:)(?!.*"(?:hpo|gene|candidates)" *:)\{',
        many=True,
    ),
    Kind.GENE2PUBMED: Publication(
        "NCBI gene-paper links",
        "public domain (unconfirmed)",
        opening=r"\A#tax_id\tGeneID\tPubMed_ID",
        names=r"gene2pubmed",
        addresses=("https://ftp.ncbi.nlm.nih.gov/gene/DATA/gene2pubmed.gz",),
    ),
    Kind.PUBMED: Publication("PubMed abstracts", "NLM's terms", opening=r"<PubmedArticleSet\b", many=True),
    Kind.PMC: Publication(
        "PMC articles",
        "each article's own",
        opening=r"<pmc-articleset\b|<book-part\b|<article\b[^>]*(?:article-type|xmlns:xlink)",
        many=True,
    ),
    Kind.MONDO: Publication(
        "Mondo mappings",
        "CC BY 4.0 (unconfirmed)",
        opening=r"^subject_id\t.*object_id.*\nMONDO:",
        names=r"mondo\.sssom",
        addresses=("https://purl.obolibrary.org/obo/mondo/mappings/mondo.sssom.tsv",),
    ),
    Kind.ICD10: Publication(
        "ICD-10 to HPO map",
        "MIT repository",
        opening=r"\A.*ICD10_code\t.*hpo_code",
        names=r"sharedUMLSCUI_ICD10-hpo",
        addresses=(
            "https://raw.githubusercontent.com/emcarthur/phecode-HPO-map"
            "/cc4a45034b5fffa0be968ee03e74df0f5d361e29/data/evidenceTables/sharedUMLSCUI_ICD10-hpo.tsv",
        ),
    ),
    Kind.RECORD_FREQUENCIES: Publication(
        "Frequencies in health records",
        "as you obtained them",
        opening=r"\bpatients_with_term\b",
    ),
    Kind.LAB_ASSERTIONS: Publication("Your gene-term assertions", "yours", many=True, private=True),
    Kind.LAB_CASES: Publication("Your solved cases", "yours; patient data", private=True),
}


def panel_named(file_name: str) -> str:
    """Name a G2P panel as the FTP site does. Its DDG2P_<date> is the web site's G2P_DD_<date>."""
    if on_the_web := re.match(r"G2P[_ -]([a-z]+(?:[_ ][a-z]+)*)", file_name, re.IGNORECASE):
        return f"{on_the_web[1].replace(' ', '_')}G2P"
    return re.sub(r"(?<=G2P).*", "", file_name, flags=re.IGNORECASE)
