import pytest


@pytest.mark.parametrize("option", [("--continuous",), ("--agent", "belief")])
def test_what_cannot_be_scored_is_refused_before_any_result_is_removed(mazebot, tmp_path, option):
    (kept := tmp_path / "results.csv").write_text("earlier")
    assert mazebot("compare", "welcome", *option, "--out", tmp_path, "--force").status == 2
    assert kept.read_text() == "earlier"
