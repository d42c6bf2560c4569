"""The optimisers' arithmetic, in one pass over the weights. Importing this loads numba."""

import numpy as np

from sc2agent.checkpoints import Vector
from sc2sim.jit import kernel

# The statistics of a weight that gets no gradient would decay into subnormal numbers, which are
# many times slower. Most heads get none on most maps.
_TINY = np.float32(1e-30)

#: A moving average's decay and gain, or the step size and epsilon.
Pair = tuple[np.float32, np.float32]


@kernel
def adam(
    weights: Vector,
    gradient: Vector,
    means: Vector,
    squares: Vector,
    out: Vector,
    first: Pair,
    second: Pair,
    step: Pair,
) -> None:
    (decay, gain), (square_decay, root_gain), (rate, epsilon) = first, second, step
    for i in range(len(weights)):
        mean = decay * means[i] + gain * gradient[i]
        square = square_decay * squares[i] + (root_gain * gradient[i]) ** 2
        means[i] = mean if abs(mean) >= _TINY else np.float32(0)
        squares[i] = square if square >= _TINY else np.float32(0)
        out[i] = weights[i] - rate * mean / (np.sqrt(square) + epsilon)


@kernel
def rmsprop(
    weights: Vector,
    gradient: Vector,
    squares: Vector,
    out: Vector,
    second: Pair,
    step: Pair,
) -> None:
    (square_decay, root_gain), (rate, epsilon) = second, step
    for i in range(len(weights)):
        square = square_decay * squares[i] + (root_gain * gradient[i]) ** 2
        squares[i] = square if square >= _TINY else np.float32(0)
        out[i] = weights[i] - rate * gradient[i] / (np.sqrt(square) + epsilon)
