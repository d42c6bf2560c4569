from concurrent.futures import ThreadPoolExecutor

import pytest

from sc2agent.errors import BadInputError
from sc2agent.storage import (
    DamagedError,
    MissingError,
    StorageError,
    Versioned,
    open_storage,
    read_record,
)


@pytest.fixture(params=["folder", "strict_bucket", "s3_bucket"])
def storage(request, tmp_path):
    if request.param != "folder":
        return request.getfixturevalue(request.param).at("new")
    return open_storage(str(tmp_path / "new"))


def test_objects_and_prefixes(storage):
    assert storage.names() == []
    for key in ("b/y", "b/x/1", "a"):
        storage.write(key, b"old")
    storage.at("b").write("y", b"new")
    assert (storage.names(), storage.names("b"), storage.names("a")) == (["a", "b"], ["x", "y"], [])
    assert open_storage(storage.at("b").location).read("y") == b"new"
    for key in ("b", "never"):
        storage.delete(key)
    with pytest.raises(MissingError):
        storage.read("b/y")


def test_a_move_takes_all_under_a_prefix_and_completes_an_earlier_one(storage):
    for key in ("a/x", "a/y/1", "ab", "c", "to/a/y/0"):
        storage.write(key, key.encode())
    for key in ("a", "a", "c", "never"):
        storage.move(key, f"to/{key}")
    assert (storage.names(), storage.names("to/a/y")) == (["ab", "to"], ["0", "1"])
    assert [storage.read(key) for key in ("to/a/x", "to/a/y/1", "to/c")] == [b"a/x", b"a/y/1", b"c"]
    assert storage.size("to/a/y/1") == 5
    with pytest.raises(MissingError):
        storage.size("a/x")


def test_an_object_past_the_readers_limit_is_refused(storage):
    storage.write("a", bytes(100_000))
    assert len(storage.read("a", 100_000)) == 100_000
    with pytest.raises(DamagedError, match="99,999 bytes"):
        storage.read("a", 99_999)


def test_one_of_many_rivals_creates_an_object(storage):
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda n: storage.create("key", bytes([n])), range(32)))
    assert won.count(True) == 1
    assert storage.read("key") == bytes([won.index(True)])


def test_a_reader_never_sees_half_a_write(storage):
    versions = [bytes([n]) * 200_000 for n in range(30)]
    storage.write("key", versions[0])
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [storage.write("key", data) for data in versions])
        while not writing.done():
            assert storage.read("key") in versions
            assert storage.names() == ["key"]


def test_a_failure_names_the_path(tmp_path):
    storage = open_storage(str(tmp_path))
    storage.write("file", b"")
    with pytest.raises(StorageError, match="file/below"):
        storage.write("file/below", b"")


def test_records_that_are_absent_damaged_or_newer(storage):
    assert read_record(storage, "key", Versioned) is None
    storage.write("key", b'{"format": 1, "added_later": true}')
    assert read_record(storage, "key", Versioned).format == 1
    storage.write("key", b'{"form')
    with pytest.raises(DamagedError):
        read_record(storage, "key", Versioned)
    storage.write("key", b'{"format": 99}')
    with pytest.raises(BadInputError, match="format 99"):
        read_record(storage, "key", Versioned)
