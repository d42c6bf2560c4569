"""The ways in which Sample Factory is run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    pointer: bool  # A per-unit encoder that points at units, as `compact`'s does; or else an MLP.
    functions: tuple[str, ...] | None  # None allows all that are available, as we do.
    learning_rate: float


_FEW = ("select_army", "Move_screen")

SETTINGS = {
    "mlp": Setting(pointer=False, functions=None, learning_rate=1e-3),
    "mlp-few": Setting(pointer=False, functions=_FEW, learning_rate=1e-3),
    "pointer": Setting(pointer=True, functions=None, learning_rate=3e-3),
    "pointer-few": Setting(pointer=True, functions=_FEW, learning_rate=3e-3),
}

_SERIAL = {"serial_mode": True, "async_rl": False, "num_workers": 1, "worker_num_splits": 1}
_ASYNC = {"serial_mode": False, "async_rl": True, "num_workers": 1, "worker_num_splits": 1}

MODES = {
    "serial": _SERIAL | {"threads": 2},
    "serial-1": _SERIAL | {"threads": 1},
    "async": _ASYNC,
    "async-2": _ASYNC | {"num_workers": 2},
}

PPO = {
    "games": 64,  # In each worker.
    "rollout": 16,
    "batch_size": 1024,
    "num_batches_per_epoch": 1,
    "num_epochs": 1,
    "gae_lambda": 0.95,
    "ppo_clip_ratio": 0.2,
    "exploration_loss_coeff": 0.003,
    "max_grad_norm": 1.0,
    "adam_beta2": 0.99,
    "normalize_input": False,  # The features are about 1 in size already.
    "normalize_returns": True,
    "use_rnn": False,
    "recurrence": 1,
}
DISCOUNTS = {"MoveToBeacon": 0.95, "CollectMineralShards": 0.98, "DefeatRoaches": 0.99}
