import numpy as np
import tensorflow as tf

from sc2agent.networks.compiled import Compiled
from sc2agent.networks.traces import TraceCache

X = {"x": np.array([10, 20], np.float32)}


def running_total_times(variable, variables, cache=None, traced=None):
    def function(inputs):
        if traced is not None:
            traced.append(inputs["x"].shape)
        return {"y": tf.scan(tf.add, inputs["x"]) * variable}

    return Compiled(function, variables, padded=["x"], cache=cache)


def test_one_graph_serves_any_number_of_rows_and_of_slots():
    traced = []
    compiled = running_total_times(2.0, [], traced=traced)
    for rows, slots in [(1, 1), (3, 2), (2, 5)]:
        x = np.ones((rows, slots), np.float32)
        np.testing.assert_array_equal(compiled({"x": x})["y"], 2 * x.cumsum(axis=0))
    assert traced == [(None, None)]


def test_inputs_are_neither_changed_nor_shared_with_the_outputs():
    compiled = Compiled(lambda inputs: {"same": inputs["x"], "more": inputs["x"] + 1}, [])
    for offset in range(16):  # TensorFlow borrows an array's memory only if it is aligned.
        x = np.zeros(80, np.float32)[offset : offset + 64]
        outputs = compiled({"x": x})
        assert not x.any()
        x += 5
        assert not outputs["same"].any() and (outputs["more"] == 1).all()


def test_a_kept_graph_is_not_traced_again_and_reads_its_new_owners_variables(tmp_path):
    cache, traced = TraceCache(tmp_path / 'Zoë\'s "own" cache'), []
    weights = [tf.Variable(2.0), tf.Variable(3.0)]
    twins = [running_total_times(each, [tf.Variable(0.0), each], cache, traced) for each in weights]
    assert [twin(X)["y"].tolist() for twin in twins] == [[20, 60], [30, 90]]
    weights[1].assign(5.0)
    del twins[0]
    assert twins[0](X)["y"].tolist() == [50, 150] and len(traced) == 1


def test_another_identity_or_other_sources_get_another_graph(tmp_path, monkeypatch):
    def total(factor, identity):
        return running_total_times(factor, [], TraceCache(tmp_path, identity))(X)["y"][0]

    assert [total(1.0, "a"), total(2.0, "b"), total(3.0, "a")] == [10, 20, 10]
    monkeypatch.setattr("sc2agent.networks.traces._SOURCES", b"edited")
    assert total(3.0, "a") == 30


def test_a_damaged_graph_is_traced_again(tmp_path):
    def total():
        return running_total_times(2.0, [], TraceCache(tmp_path))(X)["y"].tolist()

    total()
    (path,) = tmp_path.iterdir()
    whole = path.read_bytes()
    for damaged in (b"", whole[:1000], whole[:1000] + bytes(50) + whole[1050:]):
        path.write_bytes(damaged)
        assert total() == [20, 60] and path.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert running_total_times(2.0, [], TraceCache(tmp_path / "file" / "cache"))(X)["y"][0] == 20
