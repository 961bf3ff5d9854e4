import pytest

from simulator.world.formats import load_world


def test_it_says_what_is_lost_and_only_then(mazebot, tmp_path):
    lossy = mazebot("convert", "cliff", tmp_path / "a.txt")
    assert (lossy.status, "cliff cells" in lossy.err) == (0, True)
    assert "cannot hold" not in mazebot("convert", tmp_path / "a.txt", tmp_path / "b.png").err
    assert load_world(tmp_path / "b.png").maze.shortest_path == 11


def test_options_go_into_the_file(mazebot, tmp_path):
    mazebot("convert", "welcome", path := tmp_path / "a.toml", "--slip", 0.3, "--reward", "goal")
    assert (load_world(path).actuators.slip, load_world(path).reward) == (0.3, "goal")


def test_a_format_can_be_named(mazebot, tmp_path):
    mazebot("convert", "welcome", path := tmp_path / "a.txt", "--format", "blocks")
    assert path.read_text().startswith("#" * 15 + "\n")


@pytest.mark.parametrize("earlier", ["my thesis", "S.G"])
def test_another_file_or_maze_is_replaced_only_by_force(mazebot, tmp_path, earlier):
    (path := tmp_path / "a.txt").write_text(earlier)
    refused = mazebot("convert", "welcome", path)
    assert (refused.status, "--force" in refused.err, path.read_text()) == (2, True, earlier)
    assert mazebot("convert", "welcome", path, "--force").status == 0
    assert load_world(path).maze.width == 7
