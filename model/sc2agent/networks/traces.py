"""A traced graph as plain data, which a later process can load in place of tracing it again."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import keras
import numpy as np
import tensorflow as tf

import sc2agent
import sc2sim


def _digest_of_sources() -> bytes:
    """All that a graph can be made from. It is read on import, as the modules themselves are."""
    agent, simulator = (Path(package.__file__ or "").parent for package in (sc2agent, sc2sim))
    files = [*agent.rglob("*.py"), *simulator.glob("*.py"), *simulator.glob("*.csv")]
    digest = hashlib.sha256(f"{tf.__version__} {keras.__version__}".encode())
    for file in sorted(files):
        digest.update(file.read_bytes())
    return digest.digest()


_SOURCES = _digest_of_sources()


@dataclass(frozen=True)
class Trace:
    graph: bytes  # A GraphDef, whose placeholders are the arguments and then the variables.
    variables: list[int]  # Which of the variables it reads, in that order.
    outputs: dict[str, str]  # The graph's tensor for each of the function's outputs.

    @classmethod
    def of(
        cls,
        function: Callable[..., dict[str, tf.Tensor]],
        arguments: Sequence[tf.TensorSpec],
        variables: Sequence[tf.Variable],
    ) -> Self:
        inner = tf.function(function, autograph=False)
        call = tf.function(lambda *each: inner(*each), autograph=False)
        with tf.experimental.function_executor_type(_executor()):
            traced = call.get_concrete_function(*arguments)
        graph = traced.graph.as_graph_def()
        _name_functions_by_content(graph)
        index = {id(variable.handle): i for i, variable in enumerate(variables)}
        return cls(
            graph.SerializeToString(),
            [index[id(handle)] for handle in traced.captured_inputs],
            {name: tensor.name for name, tensor in traced.structured_outputs.items()},
        )

    def bound_to(self, variables: Sequence[tf.Variable]) -> Callable[..., dict[str, tf.Tensor]]:
        graph = tf.compat.v1.GraphDef.FromString(self.graph)
        inputs = [node for node in graph.node if node.op == "Placeholder"]
        specs = [
            tf.TensorSpec(node.attr["shape"].shape, node.attr["dtype"].type)
            for node in inputs[: len(inputs) - len(self.variables)]
        ]

        def call(*arguments: tf.Tensor) -> dict[str, tf.Tensor]:
            handles = (tf.identity(variables[i].handle) for i in self.variables)
            fed = dict(zip((node.name for node in inputs), [*arguments, *handles], strict=True))
            outputs = tf.graph_util.import_graph_def(graph, fed, list(self.outputs.values()))
            return dict(zip(self.outputs, outputs, strict=True))

        return tf.compat.v1.wrap_function(call, specs)


@dataclass(frozen=True)
class TraceCache:
    """Traces on disk. Only for a process in which nothing has patched the package's code."""

    folder: Path
    identity: str = ""  # What decides a function's graph, besides the sources and its arguments.

    def get(self, arguments: str, trace: Callable[[], Trace]) -> Trace:
        """A missing or damaged one is traced, and kept if the folder can be written."""
        described = repr((self.identity, arguments, _executor()))
        key = hashlib.sha256(_SOURCES + described.encode()).hexdigest()
        path = self.folder / f"{key[:32]}.npz"
        with suppress(OSError, BadZipFile, EOFError, ValueError, KeyError), np.load(path) as kept:
            outputs = dict(kept["outputs"].tolist())
            return Trace(kept["graph"].tobytes(), kept["variables"].tolist(), outputs)
        made = trace()
        graph, names = np.frombuffer(made.graph, np.uint8), list(made.outputs.items())
        with suppress(OSError):  # A reader takes a half-written file for a damaged one.
            self.folder.mkdir(parents=True, exist_ok=True)
            np.savez(path, graph=graph, variables=np.array(made.variables, int), outputs=names)
        return made


def _executor() -> str:
    """Small ops are quicker on one thread than in a pool, but that executor takes one device."""
    return "" if tf.config.list_physical_devices("GPU") else "SINGLE_THREADED_EXECUTOR"


def _name_functions_by_content(graph: tf.compat.v1.GraphDef) -> None:
    """TensorFlow's names are unique only within the process that made them."""
    functions = graph.library.function
    numbers = {function.signature.name: i for i, function in enumerate(functions)}
    for function in functions:
        function.signature.ClearField("name")
    digest = hashlib.sha256(graph.library.SerializeToString(deterministic=True)).hexdigest()
    for i, function in enumerate(functions):
        function.signature.name = f"graph_{digest[:32]}_{i}"
    for node in (*graph.node, *(node for function in functions for node in function.node_def)):
        for attribute in node.attr.values():
            if attribute.HasField("func"):
                attribute.func.name = functions[numbers[attribute.func.name]].signature.name
