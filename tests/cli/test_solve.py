import json

import numpy as np
import pytest

from simulator.world.formats import BUILT_IN, load_world
from tests.support import SHARED, needs_shared
from tests.world.reference import dense

by_every_method = pytest.mark.parametrize("method", ["auto", "value-iteration", "policy-iteration"])


def textbook(path):
    entry = json.loads((SHARED / "textbook.json").read_text())
    for key in path.split():
        entry = entry[key]
    return entry


def assert_table(values, expected):
    np.testing.assert_allclose(np.array(values, float), np.array(expected, float), 0, 1e-6)


@by_every_method
@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ("russell-norvig", 0.705308),
        ("gridworld-5x5", 0.9**5 * 10 / (1 - 0.9**5)),
        ("cliff", -13),
        ("windy", -15),
        ("dyna", 0.95**13),
        ("blocking", 0.95**9),
        ("blocking --at 999", 0.95**9),
        ("blocking --at 1000", 0.95**15),
        ("shortcut --at 2999", 0.95**15),
        ("shortcut --at 3000", 0.95**9),
        ("random-walk --start 13,0", 0.3),
        ("frozenlake-4x4", 0.542026),
        ("frozenlake-8x8", 0.41464),
        ("mitchell", 81),
        # A file's rules are defaults, and options override them.
        ("frozenlake-4x4 --slip 0", 0.99**5),
        ("mitchell --gamma 0.5", 25),
        ("mitchell --reward steps --gamma 1 --stall 0.5", -6),
        ("cliff --goal 1,0", -1),
    ],
)
def test_start_values(mazebot, method, arguments, value):
    result = mazebot("solve", *arguments.split(), "--method", method, "--json").json
    assert result["start_value"] == pytest.approx(value, abs=1e-6)


@needs_shared
@by_every_method
@pytest.mark.parametrize(
    ("arguments", "entry", "values", "policy"),
    [
        (
            "russell-norvig",
            "russell_norvig_4x3",
            "state_reward_3rd_edition utilities",
            "policy_both",
        ),
        ("gridworld-5x5", "sutton_barto_5x5", "v_star", "policy"),
        ("cliff", "cliff_walking", "v_star", None),
        ("windy", "windy_gridworld", "v_star", None),
        ("frozenlake-4x4", "frozenlake_4x4 slippery", "v_star", "policy"),
        ("frozenlake-8x8", "frozenlake_8x8 slippery", "v_star", "policy"),
        ("frozenlake-4x4 --slip 0", "frozenlake_4x4 not_slippery", "v_star", "policy"),
        ("frozenlake-8x8 --slip 0", "frozenlake_8x8 not_slippery", "v_star", "policy"),
        ("mitchell", "mitchell_2x3", "v_star", None),
    ],
)
def test_textbook_tables(mazebot, method, arguments, entry, values, policy):
    result = mazebot("solve", *arguments.split(), "--method", method, "--json").json
    assert_table(result["values"], textbook(f"{entry} {values}"))
    if policy:
        best = np.ravel(textbook(f"{entry} {policy}"))
        for letter, allowed in zip("".join(result["policy"]), best, strict=True):
            assert letter in (allowed or ".")


@needs_shared
@by_every_method
def test_the_fourth_edition_and_the_random_walk(mazebot, method, tmp_path):
    third = (BUILT_IN / "russell-norvig.toml").read_text()
    (path := tmp_path / "fourth.toml").write_text(third.replace("state_rewards = true", ""))
    fourth, walk = (
        mazebot("solve", maze, "--method", method, "--json").json["values"]
        for maze in (path, "random-walk")
    )
    assert_table(fourth, textbook("russell_norvig_4x3 transition_reward_4th_edition utilities"))
    assert_table(walk[0][1:-1], textbook("random_walk_19 values"))


@needs_shared
def test_the_5x5_under_a_random_policy():
    moves, rewards = dense(load_world("gridworld-5x5"))
    values = np.linalg.solve(np.eye(25) - 0.9 * moves.mean(axis=1), rewards.mean(axis=1))
    assert_table(values.reshape(5, 5)[::-1], textbook("sutton_barto_5x5 v_uniform_random"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("lure --gamma 1", "pays for ever"),
        ("gridworld-5x5 --gamma 1", "never ends"),
        ("welcome --stall 1", "unreachable"),
        ("welcome --slip 0.8 --stall 0.5", "more than 1"),
        ("welcome --goal 9,9", "outside"),
        ("cliff --start 1,0", "cliff"),
        ("nowhere.txt", "no such file"),
    ],
)
def test_refusals(mazebot, arguments, cause):
    result = mazebot("solve", *arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_a_start_that_risks_a_trap_has_no_undiscounted_value(mazebot, tmp_path):
    trap = "maze='.#TSG'\n[actuators]\nslip=0.2\nreverse=0.1\n[[teleport]]\nmark='T'\nto=[0,0]"
    (path := tmp_path / "trap.toml").write_text(trap)
    assert "no way out" in mazebot("solve", path).err
    assert mazebot("solve", path, "--gamma", 0.9).status == 0
