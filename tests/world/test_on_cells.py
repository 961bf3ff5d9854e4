import pytest

from simulator.lab.mms.mouse import Mouse
from simulator.world.environment import MazeEnv
from simulator.world.formats import load_world
from simulator.world.maze import WorldError
from simulator.world.variation import varied


@pytest.mark.parametrize("user", [MazeEnv, Mouse])
@pytest.mark.parametrize("rule", [{"continuous": True}, {"sensor_error": 0.1}])
def test_what_would_ignore_a_rule_refuses_it(user, rule):
    with pytest.raises(WorldError, match="works on cells"):
        user(varied(load_world("welcome"), **rule))
