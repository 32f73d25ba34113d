import numpy as np
import pytest

from bclone.controllers.balance.human import AGENT
from bclone.core.clones.clone import Component
from bclone.inference.estimators.calibration import shrunk


def test_only_what_was_fitted_smoothly_goes_towards_its_best_value():
    space, far = AGENT.space, {"speed": 0.75, "tremor_hz": 5.0, "hole_value": 19.0, "use_walls": True}
    model = Component(AGENT, space.defaults, space.numbers(space.defaults | far)[None], np.ones(1), {"speed": (0, 1)})
    nearer = shrunk(model, 0.5, unused={"tremor_hz"})
    assert space.params(nearer.draws[0]) == pytest.approx(space.defaults | far | {"speed": 0.55})
    assert nearer.intervals == model.intervals
