"""`compact`'s forward pass in numpy, for acting. A test holds it to `networks/compact`.

For the few dozen states of one step, most of TensorFlow's time would go to dispatching its ops.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sc2agent.checkpoints import Layout, Vector
from sc2agent.checkpoints.layout import CRITIC
from sc2agent.checkpoints.migration import CONTEXT_WIDTH
from sc2agent.encoding.compact.encoding import CompactEncoding
from sc2agent.encoding.compact.queries import KEY_WIDTH
from sc2agent.encoding.encoding import MASKED, Inputs
from sc2agent.games.protocol import NO_FUNCTION
from sc2agent.inference.compact_heads import Heads, choose_slots
from sc2agent.inference.compact_shapes import shapes_of
from sc2agent.inference.policy import Decision, Floats, Ints
from sc2agent.settings import NetworkSpec
from sc2sim.jit import kernel


class _Seen(NamedTuple):
    context: Floats  # [B, CONTEXT_WIDTH]
    summary: Floats  # What the context was made from.
    keys: Floats  # [units, KEY_WIDTH]: those of one row after those of another.


class CompactInference:
    def __init__(self, spec: NetworkSpec) -> None:
        self.encoding, self.layout = CompactEncoding(spec), Layout(shapes_of(spec))
        self.state_size, self.calls = 2 * CONTEXT_WIDTH * spec.lstm, 0

    def load(self, weights: Vector) -> None:
        self._arrays = self.layout.split(weights)
        self._heads = Heads(self.encoding, self._arrays)

    def decide(
        self, inputs: Inputs, core: Floats, uniforms: Floats, epsilon: float | None
    ) -> Decision:
        self.calls += 1
        seen, memory, core = self._perceive(inputs, core)
        head = self._arrays["function_head/vectors"][inputs["functions"]]
        logits = np.where(inputs["available"], seen.context @ head[:, :-1].T + head[:, -1], MASKED)
        draws = choose_slots(logits, uniforms, epsilon)
        functions = inputs["functions"][draws.choices[:, 0]]
        context = self._argument_context(seen, functions)
        actions = self._heads.choose(context, inputs, seen.keys, functions, draws)
        values = self._estimate(inputs, seen, memory)
        return Decision(actions, draws.choices, draws.log_mu, values, core)

    def point_probs(self, inputs: Inputs, core: Floats, choices: Ints) -> dict[str, Floats]:
        seen, _, _ = self._perceive(inputs, core)
        context = self._argument_context(seen, inputs["functions"][choices[:, 0]])
        return self._heads.point_probs(context, inputs, seen.keys)

    def _perceive(self, inputs: Inputs, core: Floats) -> tuple[_Seen, Floats | float, Floats]:
        """Also gives the LSTM's part of the context, and its next state."""
        seen = self._summarize("", inputs)
        if not self.state_size:
            return seen, 0.0, core
        is_first = inputs["last_function"] == NO_FUNCTION
        memory, cell = np.split(np.where(is_first[:, None], 0, core), 2, axis=1)
        gates = self._dense("core/lstm", seen.context)
        gates += memory @ self._arrays["core/lstm/recurrent_kernel"]
        write, keep, candidate, read = np.split(gates, 4, axis=1)
        cell = _sigmoid(keep) * cell + _sigmoid(write) * np.tanh(candidate)
        memory = _sigmoid(read) * np.tanh(cell)
        return seen._replace(context=seen.context + memory), memory, np.hstack([memory, cell])

    def _summarize(self, torso: str, inputs: Inputs) -> _Seen:
        """`torso` is what the names of its weights begin with."""
        arrays, functions, rows = self._arrays, inputs["functions"], len(inputs["counts"])
        embedding = arrays[f"{torso}unit_types/vectors"]
        width = embedding.shape[1] + inputs["units"].shape[2]
        described = np.empty((inputs["counts"].sum(), width), np.float32)
        _pack(embedding, inputs["types"], inputs["units"], inputs["counts"], described)
        keys = self._hidden(f"{torso}unit_1", self._hidden(f"{torso}unit_0", described))
        pooled = np.zeros((rows, inputs["pools"].shape[2], KEY_WIDTH), np.float32)
        _pool(keys, inputs["pools"], inputs["pool_gains"], inputs["counts"], pooled)

        minimap = inputs["minimap_cells"].reshape(rows, -1) * np.float32(0.5)
        last = inputs["last_function"]
        knows_last = (last[:, None] == functions).any(axis=1, keepdims=True)
        parts = [
            pooled.reshape(rows, -1),
            inputs["pool_sizes"],
            inputs["player"],
            embedding[inputs["selected_type"]],
            inputs["focus"],
            inputs["unit_counts"],
            self._hidden(f"{torso}overview", minimap),
            inputs["bearings"],
            inputs["available"].astype(np.float32) @ arrays[f"{torso}available/vectors"][functions],
            knows_last * arrays[f"{torso}last_function/vectors"][last],
            inputs["producers"],
        ]
        summary = np.concatenate(parts, axis=1)
        context = self._dense(f"{torso}context", summary)
        _standardize_and_rectify(context)
        return _Seen(context, summary, keys)

    def _estimate(self, inputs: Inputs, seen: _Seen, memory: Floats | float) -> Floats:
        if self.encoding.spec.critic == "separate":
            seen = self._summarize(CRITIC, inputs)
            seen = seen._replace(context=seen.context + memory)
        features = np.concatenate([seen.summary, seen.context], axis=1)
        return self._dense("value", self._hidden("value_hidden", features))[:, 0]

    def _argument_context(self, seen: _Seen, functions: Ints) -> Floats:
        chosen = self._arrays["chosen_function/vectors"][functions]
        return np.maximum(self._dense("arguments", seen.context) + chosen, 0)

    def _dense(self, layer: str, x: Floats) -> Floats:
        y = x @ self._arrays[f"{layer}/kernel"]
        y += self._arrays[f"{layer}/bias"]
        return y

    def _hidden(self, layer: str, x: Floats) -> Floats:
        y = x @ self._arrays[f"{layer}/kernel"]
        _add_and_rectify(y, self._arrays[f"{layer}/bias"])
        return y


def _sigmoid(x: Floats) -> Floats:
    return (1 + np.tanh(x / 2)) / 2


@kernel
def _pack(embedding: Floats, types: Ints, units: Floats, counts: Ints, out: Floats) -> None:
    """Each unit's embedding and features, with no empty slots between them."""
    unit, width = 0, embedding.shape[1]
    for row in range(len(units)):
        for slot in range(counts[row]):
            for i in range(width):
                out[unit, i] = embedding[types[row, slot], i]
            for i in range(units.shape[2]):
                out[unit, width + i] = units[row, slot, i]
            unit += 1


@kernel
def _pool(keys: Floats, pools: NDArray[np.bool_], gains: Floats, counts: Ints, out: Floats) -> None:
    unit = 0
    for row in range(len(pools)):
        for slot in range(counts[row]):
            for pool, gain in enumerate(gains[row]):
                if pools[row, slot, pool]:
                    for i in range(KEY_WIDTH):
                        out[row, pool, i] += gain * keys[unit, i]
            unit += 1


@kernel
def _add_and_rectify(x: Floats, bias: Floats) -> None:
    for row in range(len(x)):
        for i in range(len(bias)):
            x[row, i] = max(x[row, i] + bias[i], np.float32(0))


@kernel
def _standardize_and_rectify(x: Floats) -> None:
    for index in range(len(x)):
        row = x[index]
        total = squares = 0.0
        for value in row:
            total, squares = total + value, squares + float(value) * value
        mean = total / len(row)
        scale = 0.5 / np.sqrt(squares / len(row) - mean * mean + 1e-5)
        for i in range(len(row)):
            row[i] = max((row[i] - mean) * scale, 0.0)
