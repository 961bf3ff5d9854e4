import pytest


def test_the_same_maze_may_be_written_again_but_not_another(mazebot, tmp_path):
    command = ("generate", "--size", "9x5", "--kind", "rooms", "--out", path := tmp_path / "a.txt")
    assert [mazebot(*command, "--seed", seed).status for seed in (1, 1, 2)] == [0, 0, 2]
    facts = mazebot("info", path, "--json").json
    assert (facts["width"], facts["height"], facts["shortest_path"] >= 12) == (9, 5, True)


@pytest.mark.parametrize(
    ("size", "out", "cause"),
    [
        ("big", "a.txt", "WxH"),
        ("9999x2", "a.txt", "2049"),
        ("4x4", "no/a.txt", "no folder"),
        ("4x4", "a", ".toml"),
    ],
)
def test_refusals_write_nothing(mazebot, tmp_path, size, out, cause):
    result = mazebot("generate", "--size", size, "--out", tmp_path / out)
    assert (result.status, cause in result.err, list(tmp_path.iterdir())) == (2, True, [])
