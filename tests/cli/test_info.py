import json


def test_a_line_for_each_file_in_order_even_past_a_bad_one(mazebot, tmp_path):
    (sealed := tmp_path / "sealed.txt").write_text("S#G")
    result = mazebot("info", "mitchell", tmp_path, sealed, "--json")
    first, bad, last = map(json.loads, result.out.splitlines())
    facts = {"width": 3, "height": 2, "start": [0, 0], "goals": [[2, 1]], "shortest_path": 3}
    assert first == {"file": "mitchell", **facts}
    assert (set(bad), last["shortest_path"], result.status) == ({"file", "error"}, None, 2)


def test_for_a_person(mazebot):
    assert mazebot("info", "gridworld-5x5", "windy").out.splitlines() == [
        "gridworld-5x5: 5x5, start 0,0, no goal",
        "windy: 10x7, start 0,3, goal 7,3, shortest path 15 moves",
    ]


def test_options_move_the_ends(mazebot):
    result = mazebot(
        "info", "mitchell", "--start", "2,0", "--goal", "0,1", "--goal", "0,0", "--json"
    )
    assert (result.json["goals"], result.json["shortest_path"]) == ([[0, 0], [0, 1]], 2)
