"""The arrays of `compact`, by the names that Keras gives them. Checkpoints depend on both."""

from sc2agent.checkpoints.layout import CRITIC
from sc2agent.checkpoints.migration import CONTEXT_WIDTH, SUMMARY_WIDTH
from sc2agent.encoding.arguments import BASE, DIGIT_PLACES
from sc2agent.encoding.compact.grid import CELLS, SPOTS
from sc2agent.encoding.compact.minimap import MinimapCell
from sc2agent.encoding.compact.queries import KEY_WIDTH, QUERY_PARTS
from sc2agent.encoding.compact.units import FEATURES
from sc2agent.settings import NetworkSpec
from sc2agent.unit_kinds import KINDS, TYPES
from sc2sim.actions import FUNCTIONS

Shapes = dict[str, tuple[int, ...]]

_ARGUMENT_WIDTH = 64


def shapes_of(spec: NetworkSpec) -> Shapes:
    torso: Shapes = {
        "unit_types/vectors": (TYPES, len(KINDS)),
        **_dense("unit_0", len(KINDS) + FEATURES, KEY_WIDTH),
        **_dense("unit_1", KEY_WIDTH, KEY_WIDTH),
        **_dense("overview", len(MinimapCell) * CELLS, 32),
        "available/vectors": (len(FUNCTIONS), 16),
        "last_function/vectors": (len(FUNCTIONS), 16),
        **_dense("context", SUMMARY_WIDTH, CONTEXT_WIDTH),
    }
    shapes: Shapes = {
        **torso,
        **_dense("value_hidden", SUMMARY_WIDTH + CONTEXT_WIDTH, 64),
        **_dense("value", 64, 1),
        "function_head/vectors": (len(FUNCTIONS), CONTEXT_WIDTH + 1),
        **_dense("arguments", CONTEXT_WIDTH, _ARGUMENT_WIDTH),
        "chosen_function/vectors": (len(FUNCTIONS), _ARGUMENT_WIDTH),
        **_dense("choices/logits", _ARGUMENT_WIDTH, len(DIGIT_PLACES) * BASE),
    }
    for point, parts in QUERY_PARTS.items():
        shapes |= _dense(f"{point}/queries", _ARGUMENT_WIDTH, sum(parts.values()))
        shapes[f"{point}/spots_by_cell"] = (CELLS, SPOTS)
    if spec.critic == "separate":
        shapes |= {CRITIC + name: shape for name, shape in torso.items()}
    if spec.lstm:
        shapes |= _dense("core/lstm", CONTEXT_WIDTH, 4 * CONTEXT_WIDTH)
        shapes["core/lstm/recurrent_kernel"] = (CONTEXT_WIDTH, 4 * CONTEXT_WIDTH)
    return shapes


def _dense(layer: str, inputs: int, outputs: int) -> Shapes:
    return {f"{layer}/kernel": (inputs, outputs), f"{layer}/bias": (outputs,)}
