import hashlib
import ssl

import pytest
import trustme

from ranker.training.data import DataFolder, Kind
from ranker.training.data.downloads import fetch as download
from ranker.training.data.downloads.fetch import Downloader
from ranker.training.data.downloads.update import downloads
from ranker.training.data.importing import take
from ranker.training.data.intake.receipts import Action
from ranker.training.data.kinds import PUBLICATIONS, REQUIRED
from ranker.version import __version__
from tests import invented
from tests.loopback import as_published, closed_port, publisher

HGNC = "hgnc_complete_set.txt"
KINDS = [*REQUIRED, Kind.CLINVAR, Kind.G2P, Kind.REACTOME]


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)


@pytest.fixture
def server():
    with publisher(invented.published()) as server:
        yield server


def fetch(mirror, kinds=KINDS, timeout=10, progress=lambda *_: None, built_in=None, **options):
    receipts = take(downloads(kinds, Downloader(timeout, progress), mirror=mirror, **options), built_in)
    return {receipt.kind: receipt for receipt in receipts}


def test_every_source_arrives_with_its_checksum_address_and_progress(server):
    seen = []
    receipts = fetch(server.address, progress=lambda *step: seen.append(step))
    assert {kind: receipt.action for kind, receipt in receipts.items()} == dict.fromkeys(KINDS, Action.TAKEN)
    file, content = DataFolder.open().latest(Kind.HGNC), invented.hgnc().encode()
    assert (file.sha256, file.address) == (hashlib.sha256(content).hexdigest(), f"{server.address}/{HGNC}")
    assert (HGNC, len(content), len(content)) in seen


def test_an_unchanged_file_is_not_sent_again(server):
    fetch(server.address)
    before = DataFolder.open()
    assert {receipt.action for receipt in fetch(server.address).values()} == {Action.UNCHANGED}
    assert len(server.sent) == len(KINDS) and DataFolder.open() == before


def test_a_mended_file_of_hpo_brings_the_others_that_date_it(server):
    fetch(server.address)
    server.files["genes_to_disease.txt"] += "NCBIGene:1059\tTOY60\tMENDELIAN\tOMIM:900000\n"
    assert fetch(server.address)[Kind.HPO_GENE_LINKS].action == Action.REPLACED
    assert [(f.release, f.records) for f in DataFolder.open().files(Kind.HPO_GENE_LINKS)] == [
        ("2024-03-06", 51)
    ]


def test_every_request_names_the_product_and_every_address_has_tls(server):
    fetch(server.address)
    assert server.agents == {f"ranker/{__version__}"}
    assert all(
        address.startswith("https://") for source in PUBLICATIONS.values() for address in source.addresses
    )


def test_a_new_release_joins_the_old_and_earlier_ones_can_be_asked_for(server):
    fetch(server.address)
    server.files |= invented.published("2025-01-16")
    old = invented.hpo_release("2022-04-14") | {"genes_to_phenotype.txt": invented.old_gene_links()}
    server.files |= {f"v2022-04-14/{name}": old[name] for name in old.keys() - {"genes_to_disease.txt"}}
    fetch(server.address, hpo_releases=["2022-04-14"])
    data = DataFolder.open()
    assert [file.release for file in data.files(Kind.HPO_GENE_LINKS)] == [
        "2022-04-14",
        "2024-03-06",
        "2025-01-16",
    ]
    assert [file.release for file in data.files(Kind.G2P)] == ["2024-03-06", "2025-01-16"]


def test_g2p_is_found_in_its_newest_monthly_folder(stocked):
    names = ["2026_08_28/DDG2P_2026-08-28", "2026_09_28/DDG2P_2026-09-28", "2026_09_28/EyeG2P_2026-09-28"]
    with publisher({f"{name}.csv": invented.g2p().replace("Syndrome", name) for name in names}) as server:
        fetch(server.address, [Kind.G2P])
    assert server.sent == [f"{name}.csv" for name in names[1:]]
    assert len(DataFolder.open().current(Kind.G2P)) == 2


@pytest.mark.parametrize("faults", [["redirect"], ["truncate"], [503, 429], ["stall"]], ids=str)
def test_a_passing_fault_is_overcome(server, faults):
    server.faults[HGNC] = faults
    assert fetch(server.address, [Kind.HGNC], timeout=0.5)[Kind.HGNC].action == Action.TAKEN
    assert DataFolder.open().latest(Kind.HGNC).path.read_text() == invented.hgnc()


def test_a_gzip_file_that_is_labelled_as_an_encoding_stays_packed(server):
    server.faults["DDG2P_2024-03-06.csv.gz"] = ["encoded"]
    assert fetch(server.address)[Kind.G2P].action == Action.TAKEN


@pytest.mark.parametrize(
    ("fault", "reason", "attempts"),
    [
        ("truncate", "broke off", 3),
        ("stall", "nothing came", 3),
        ("page", "web page", 1),
        (404, "404", 1),
        (500, "500", 3),
    ],
)
def test_a_lasting_fault_keeps_the_old_file_and_the_others_go_on(stocked, server, fault, reason, attempts):
    server.files |= invented.hpo_release("2025-01-16")
    server.faults["gene_specific_summary.txt"] = [fault] * 9
    receipt = fetch(server.address, timeout=0.3)[Kind.CLINVAR]
    assert reason in receipt.reason and f"{server.address}/gene_specific_summary.txt" in receipt.reason
    assert server.requests.count("gene_specific_summary.txt") == attempts
    assert DataFolder.open().files(Kind.CLINVAR) == stocked.files(Kind.CLINVAR)
    assert DataFolder.open().latest(Kind.HPO_ONTOLOGY).release == "2025-01-16"


def test_a_dead_mirror_is_named_without_its_password(stocked):
    with closed_port() as port:
        receipts = fetch(f"http://lab:secret@127.0.0.1:{port}")
    assert all(
        "no connection" in receipt.reason and "secret" not in str(receipt) for receipt in receipts.values()
    )
    assert DataFolder.open() == stocked


def test_tls_is_checked_and_never_given_up(server, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with publisher(invented.published(), context) as secure:
        assert "certificate" in fetch(secure.address, [Kind.HGNC])[Kind.HGNC].reason
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
        secure.faults[HGNC], secure.moved_to = ["redirect"], server.address
        assert "no TLS" in fetch(secure.address, [Kind.HGNC])[Kind.HGNC].reason
        assert fetch(secure.address, [Kind.HGNC])[Kind.HGNC].action == Action.TAKEN
    assert not server.requests


def test_real_files_arrive_under_their_publishers_names_and_compression(shared, hpo):
    """benchmarks/update.py fetches every source this way. These are the quickest to check."""
    kinds = [Kind.HGNC, Kind.GNOMAD, Kind.CADA, Kind.REACTOME]
    with publisher(as_published(shared / "data", "[cg]*/*")) as server:
        receipts = fetch(server.address, kinds, timeout=60, built_in=lambda: (hpo, None))
    assert [receipt.reason or receipt.action for receipt in receipts.values()] == [Action.TAKEN] * len(kinds)
    assert sum(file.records for file in DataFolder.open().files(Kind.CADA)) == 3771
