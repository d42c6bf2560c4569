"""Runs a function of tensors on numpy arrays, with one graph for each set of shapes."""

import copy
import hashlib
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

import tensorflow as tf
from tensorflow.python.eager.context import context
from tensorflow.python.framework.ops import EagerTensor

from sc2agent.heap import release_free_memory

Result = TypeVar("Result")


class Graph:
    """A traced function, named by its content and called without `tf.function`'s slow checks.

    TensorFlow's own name has a count of all that the process has done so far. XLA looks its code up
    by name, and so would compile the same graph again and again.
    """

    def __init__(self, traced: tf.types.experimental.ConcreteFunction) -> None:
        self._traced = traced  # It owns the bodies of loops.
        self._captured, self._outputs = traced.captured_inputs, len(traced.outputs)
        definition = copy.deepcopy(traced.function_def)
        definition.signature.ClearField("name")
        digest = hashlib.sha256(definition.SerializeToString(deterministic=True))
        self._name = definition.signature.name = f"graph_{digest.hexdigest()[:32]}"
        if not context().has_function(self._name):
            context().add_function_def(definition)

    def __call__(self, tensors: list[tf.Tensor]) -> Sequence[tf.Tensor]:
        return context().call_function(self._name.encode(), tensors + self._captured, self._outputs)


class Compiled(Generic[Result]):
    """Takes and returns nests of arrays. An argument that is None stays None in the function.

    Under `tf.config.run_functions_eagerly(True)` it makes no graph, so a debugger sees values.
    """

    def __init__(self, function: Callable[..., Result], xla: bool) -> None:
        self._function, self._xla = function, xla
        self._graphs: dict[Hashable, tuple[Graph, Result]] = {}
        self.calls = 0
        context().ensure_initialized()

    def __call__(self, *arguments: Any) -> Result:
        self.calls += 1
        arrays = tf.nest.flatten(arguments)
        # `tf.constant` would first copy each array, lest it change later. These serve one call.
        device = context().device_name
        tensors = [EagerTensor(array, device) for array in arrays if array is not None]
        if tf.config.functions_run_eagerly():
            return tf.nest.map_structure(lambda x: x.numpy(), self._run(arguments, tensors))
        shapes = tuple(None if array is None else array.shape for array in arrays)
        if is_new := shapes not in self._graphs:
            self._graphs[shapes] = self._trace(arguments, tensors)
        graph, structure = self._graphs[shapes]
        outputs = graph(tensors)
        if is_new:
            release_free_memory()
        return tf.nest.pack_sequence_as(structure, [tensor.numpy() for tensor in outputs])

    def _run(self, arguments: Any, tensors: Sequence[tf.Tensor]) -> Result:
        """Calls the function with `tensors` in the places of the arguments' arrays."""
        left = iter(tensors)
        return self._function(
            *tf.nest.map_structure(lambda array: None if array is None else next(left), arguments)
        )

    def _trace(self, arguments: Any, tensors: list[tf.Tensor]) -> tuple[Graph, Result]:
        places = tf.nest.map_structure(lambda array: None if array is None else 0, arguments)
        function = tf.function(
            lambda flat: self._run(places, flat), jit_compile=self._xla, autograph=False
        )
        traced = function.get_concrete_function(tensors)
        return Graph(traced), traced.structured_outputs
