"""Lets stock pysc2 4.0.0 import on today's Python and protobuf. No installed file is changed.

Two things stop it: s2clientprotocol's generated code builds descriptors in a way that protobuf 4
forbade, and pysc2 passes `random.shuffle` an argument that Python 3.11 removed.

It also lets pysc2 take a scenario for a map, and ask the stand-in for a map that has no file.
"""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any


def install() -> None:
    """Call this before importing pysc2 or s2clientprotocol. It imports neither."""
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


def ignore_command_line() -> None:
    """Gives pysc2's flags their defaults, in a program whose command line is not absl's."""
    from absl import flags

    flags.FLAGS.mark_as_parsed()


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_generated = name.startswith("s2clientprotocol.") and name.endswith("_pb2")
        loader = _MessagesLoader if is_generated else _LOADERS.get(name)
        if not loader:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:
            spec.loader = loader(name, spec.origin)
        return spec


class _MessagesLoader(SourceFileLoader):
    """Doesn't run old generated code, but builds its classes from the schema that it quotes."""

    def exec_module(self, module: ModuleType) -> None:
        from google.protobuf import descriptor_pb2, descriptor_pool
        from google.protobuf.internal import builder

        code = self.get_code(self.name)
        if code is None or "FileDescriptor" not in code.co_names:  # A newer protoc wrote it.
            return super().exec_module(module)
        # A serialized schema opens with its first field, the file's name.
        file = self.name.removesuffix("_pb2").replace(".", "/") + ".proto"
        opening = f"\n{len(file):c}{file}"
        texts = (constant for constant in code.co_consts if isinstance(constant, str))
        schema = next(text for text in texts if text.startswith(opening)).encode("latin-1")
        for needed in descriptor_pb2.FileDescriptorProto.FromString(schema).dependency:
            import_module(needed.replace("/", ".").replace(".proto", "_pb2"))
        names = vars(module)
        names["DESCRIPTOR"] = descriptor_pool.Default().AddSerializedFile(schema)
        builder.BuildTopDescriptorsAndMessages(names["DESCRIPTOR"], self.name, names)
        return None


class _ColorsLoader(SourceFileLoader):
    """Gives the module a `random` whose `shuffle` still takes its source of numbers."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["random"] = SimpleNamespace(shuffle=_shuffle)


class _RunConfigLoader(SourceFileLoader):
    """Without this, pysc2 would only say "not found" of a map that a user's module defines."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        read = module.RunConfig.map_data

        def map_data(config: Any, *arguments: Any, **keywords: Any) -> bytes:
            from sc2sim.installation import MARK, is_stand_in

            try:
                return read(config, *arguments, **keywords)
            except ValueError:
                if is_stand_in(Path(config.data_dir)):
                    return MARK.encode()
                raise

        module.RunConfig.map_data = map_data


class _MapsLoader(SourceFileLoader):
    """Where pysc2 knows no map of a name, it may be a scenario's name or file."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        registered = module.get

        def get(map_name: Any) -> Any:
            from sc2sim.pysc2_maps import ScenarioMap
            from sc2sim.scenarios import Scenario, find_map, is_scenario_file, map_names

            try:
                return registered(map_name)
            except module.NoMapError:
                if not (map_name in map_names() or is_scenario_file(str(map_name))):
                    raise
            found = find_map(map_name)
            return ScenarioMap(found) if isinstance(found, Scenario) else registered(found.name)

        vars(module)["get"] = get


_LOADERS = {
    "pysc2.lib.colors": _ColorsLoader,
    "pysc2.maps.lib": _MapsLoader,
    "pysc2.run_configs.lib": _RunConfigLoader,
}


def _shuffle(items: list[object], random: Callable[[], float]) -> None:
    for unplaced in range(len(items), 1, -1):
        drawn = int(random() * unplaced)
        items[unplaced - 1], items[drawn] = items[drawn], items[unplaced - 1]
