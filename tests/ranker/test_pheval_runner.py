import json
from pathlib import Path

import pytest

pytest.importorskip("pheval", reason="needs the pheval extra")

CONFIG = """
tool: ranker
tool_version: "1"
variant_analysis: false
gene_analysis: true
disease_analysis: false
tool_specific_configuration_options:
"""


def test_a_packet_is_ranked_and_one_without_findings_is_a_miss(tmp_path):
    import polars

    from ranker.pheval_runner import RankerRunner

    packet = json.loads((Path(__file__).parents[2] / "examples/phenopacket.json").read_text())
    finding = {"interpretationStatus": "CAUSATIVE", "gene": {"valueId": "HGNC:9644", "symbol": "PTPN11"}}
    packet["interpretations"] = [
        {"progressStatus": "SOLVED", "diagnosis": {"genomicInterpretations": [finding]}}
    ]
    (tmp_path / "phenopackets").mkdir()
    (tmp_path / "phenopackets/fits.json").write_text(json.dumps(packet))
    (tmp_path / "phenopackets/bare.json").write_text(json.dumps(packet | {"phenotypicFeatures": []}))
    (tmp_path / "config.yaml").write_text(CONFIG)
    runner = RankerRunner(tmp_path, tmp_path, None, tmp_path, None, None)
    for step in (runner.build_output_directory_structure, runner.prepare, runner.run, runner.post_process):
        step()

    def rank(name):
        results = polars.read_parquet(tmp_path / f"pheval_gene_results/{name}-gene_result.parquet")
        return results.filter("true_positive")["rank"].item()

    assert 1 <= rank("fits") <= 10 and rank("bare") == 0
