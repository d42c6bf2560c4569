from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc

from sc2agent.server import training_pb2


def outline(messages):
    return {
        message.name: [(f.name, f.number, f.type, f.label, f.type_name) for f in message.field]
        for message in messages
    }


def test_the_generated_code_is_that_of_the_proto_file(tmp_path):
    source, compiled = Path(training_pb2.__file__).with_name("training.proto"), tmp_path / "set"
    assert protoc.main(["protoc", f"-I{source.parent}", f"-o{compiled}", source.name]) == 0
    (wanted,) = FileDescriptorSet.FromString(compiled.read_bytes()).file
    committed = type(wanted).FromString(training_pb2.DESCRIPTOR.serialized_pb)
    assert outline(committed.message_type) == outline(wanted.message_type)
