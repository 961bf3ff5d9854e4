def test_every_listed_maze_is_described_and_can_be_solved(mazebot):
    mazes, page = mazebot("mazes", "--json").json["mazes"], mazebot("mazes").out
    assert {"welcome", "cliff", "spiral"} <= {maze["name"] for maze in mazes}
    for maze in mazes:
        assert maze["description"] in page
        assert mazebot("solve", maze["name"]).status == 0
