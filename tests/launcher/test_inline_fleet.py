import pytest
import tensorflow as tf
from tests.cli.commands import in_process

from sc2agent.rl import losses

TINY = """stages: [{name: a, map: MoveToBeacon, steps: 4, eval_every: 4, eval_episodes: 1,
                   games_per_actor: 1, unroll: 4, step_mul: 1024}]"""


@pytest.fixture
def train(tmp_path):
    (tmp_path / "c.yaml").write_text(TINY)
    yield lambda *options: in_process(
        "train", tmp_path / "c.yaml", "--out", tmp_path / "run", *options
    )
    tf.config.run_functions_eagerly(False)


def test_a_breakpoint_in_the_loss_sees_values_in_this_process(train, monkeypatch):
    seen, value_error = [], losses.value_error

    def stopping(value, target):
        seen.append(value.numpy())
        return value_error(value, target)

    monkeypatch.setattr(losses, "value_error", stopping)
    result = train("--fleet=inline", "--eager")
    assert result.returncode == 0, result.stderr
    assert seen[0].shape == (4,)


def test_a_fault_in_the_loss_keeps_its_traceback(train, monkeypatch):
    monkeypatch.setattr(losses, "value_error", lambda value, target: 1 / 0)
    with pytest.raises(ZeroDivisionError) as fault:
        train("--fleet=inline", "--eager")
    assert "a3c.py" in [entry.path.name for entry in fault.traceback]


def test_eager_needs_the_inline_fleet(train):
    result = train("--eager")
    assert (result.returncode, "--fleet inline" in result.stderr) == (2, True)
