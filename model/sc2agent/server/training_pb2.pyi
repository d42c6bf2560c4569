from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Result(_message.Message):
    __slots__ = ("hello", "weights", "update", "evaluation")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    weights: Weights
    update: Update
    evaluation: Evaluation
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., weights: _Optional[_Union[Weights, _Mapping]] = ..., update: _Optional[_Union[Update, _Mapping]] = ..., evaluation: _Optional[_Union[Evaluation, _Mapping]] = ...) -> None: ...

class Task(_message.Message):
    __slots__ = ("init_weights", "learn", "evaluate", "base")
    INIT_WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    LEARN_FIELD_NUMBER: _ClassVar[int]
    EVALUATE_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    init_weights: InitWeights
    learn: Learn
    evaluate: Evaluate
    base: Weights
    def __init__(self, init_weights: _Optional[_Union[InitWeights, _Mapping]] = ..., learn: _Optional[_Union[Learn, _Mapping]] = ..., evaluate: _Optional[_Union[Evaluate, _Mapping]] = ..., base: _Optional[_Union[Weights, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("stage", "index", "shapes")
    class ShapesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Shape
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Shape, _Mapping]] = ...) -> None: ...
    STAGE_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    stage: str
    index: int
    shapes: _containers.MessageMap[str, Shape]
    def __init__(self, stage: _Optional[str] = ..., index: _Optional[int] = ..., shapes: _Optional[_Mapping[str, Shape]] = ...) -> None: ...

class Shape(_message.Message):
    __slots__ = ("sides",)
    SIDES_FIELD_NUMBER: _ClassVar[int]
    sides: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, sides: _Optional[_Iterable[int]] = ...) -> None: ...

class InitWeights(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Weights(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Learn(_message.Message):
    __slots__ = ("hyperparameters", "phase", "generation", "opponent", "anchor", "unit_bonus", "blocks", "opening", "lineage")
    class HyperparametersEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class UnitBonusEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    HYPERPARAMETERS_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    ANCHOR_FIELD_NUMBER: _ClassVar[int]
    UNIT_BONUS_FIELD_NUMBER: _ClassVar[int]
    BLOCKS_FIELD_NUMBER: _ClassVar[int]
    OPENING_FIELD_NUMBER: _ClassVar[int]
    LINEAGE_FIELD_NUMBER: _ClassVar[int]
    hyperparameters: _containers.ScalarMap[str, float]
    phase: str
    generation: int
    opponent: str
    anchor: str
    unit_bonus: _containers.ScalarMap[str, float]
    blocks: bytes
    opening: str
    lineage: str
    def __init__(self, hyperparameters: _Optional[_Mapping[str, float]] = ..., phase: _Optional[str] = ..., generation: _Optional[int] = ..., opponent: _Optional[str] = ..., anchor: _Optional[str] = ..., unit_bonus: _Optional[_Mapping[str, float]] = ..., blocks: _Optional[bytes] = ..., opening: _Optional[str] = ..., lineage: _Optional[str] = ...) -> None: ...

class Update(_message.Message):
    __slots__ = ("steps", "finished", "episodes", "losses", "diagnostics", "seconds", "functions_seen", "game_restarts", "rehearsed", "blocks")
    class LossesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class DiagnosticsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class SecondsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    STEPS_FIELD_NUMBER: _ClassVar[int]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    FUNCTIONS_SEEN_FIELD_NUMBER: _ClassVar[int]
    GAME_RESTARTS_FIELD_NUMBER: _ClassVar[int]
    REHEARSED_FIELD_NUMBER: _ClassVar[int]
    BLOCKS_FIELD_NUMBER: _ClassVar[int]
    steps: int
    finished: int
    episodes: _containers.RepeatedCompositeFieldContainer[Episode]
    losses: _containers.ScalarMap[str, float]
    diagnostics: _containers.ScalarMap[str, float]
    seconds: _containers.ScalarMap[str, float]
    functions_seen: _containers.RepeatedScalarFieldContainer[int]
    game_restarts: int
    rehearsed: str
    blocks: bytes
    def __init__(self, steps: _Optional[int] = ..., finished: _Optional[int] = ..., episodes: _Optional[_Iterable[_Union[Episode, _Mapping]]] = ..., losses: _Optional[_Mapping[str, float]] = ..., diagnostics: _Optional[_Mapping[str, float]] = ..., seconds: _Optional[_Mapping[str, float]] = ..., functions_seen: _Optional[_Iterable[int]] = ..., game_restarts: _Optional[int] = ..., rehearsed: _Optional[str] = ..., blocks: _Optional[bytes] = ...) -> None: ...

class Evaluate(_message.Message):
    __slots__ = ("episodes", "seed", "opponent", "functions")
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    episodes: int
    seed: int
    opponent: str
    functions: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, episodes: _Optional[int] = ..., seed: _Optional[int] = ..., opponent: _Optional[str] = ..., functions: _Optional[_Iterable[int]] = ...) -> None: ...

class Evaluation(_message.Message):
    __slots__ = ("episodes", "game_version", "behaviour")
    class BehaviourEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    GAME_VERSION_FIELD_NUMBER: _ClassVar[int]
    BEHAVIOUR_FIELD_NUMBER: _ClassVar[int]
    episodes: _containers.RepeatedCompositeFieldContainer[Episode]
    game_version: str
    behaviour: _containers.ScalarMap[str, float]
    def __init__(self, episodes: _Optional[_Iterable[_Union[Episode, _Mapping]]] = ..., game_version: _Optional[str] = ..., behaviour: _Optional[_Mapping[str, float]] = ...) -> None: ...

class Episode(_message.Message):
    __slots__ = ("score", "steps", "outcome", "opponent")
    SCORE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    score: float
    steps: int
    outcome: int
    opponent: str
    def __init__(self, score: _Optional[float] = ..., steps: _Optional[int] = ..., outcome: _Optional[int] = ..., opponent: _Optional[str] = ...) -> None: ...
