import pytest

from sc2academy.fleets.kubernetes import PodSettings, load_pod_settings
from sc2agent.errors import BadInputError


def load(tmp_path, text):
    path = tmp_path / "pods.yaml"
    path.write_bytes(text.encode())
    return load_pod_settings(str(path))


def test_a_file_as_people_write_it_equals_parameters_as_kubeflow_passes_them(tmp_path):
    from_file = load(
        tmp_path,
        "\ufeffImage: sc2:1.10\r\nimagePullSecrets: registry\r\nstartup-timeout: 1e3\r\n"
        "actor_resources: {requests: {cpu: 2, memory: 1.5Gi}}\r\n"
        "actor_node_selector: {spot: true}\r\nenv: {LEVEL: 3}\r\n"
        "actor_tolerations: [{key: spot, operator: exists, tolerationSeconds: 30}]\r\n",
    )
    parameters = {
        "image": "sc2:1.10",
        "namespace": "",
        "image_pull_secrets": ["registry"],
        "startup_timeout": 1000,
        "server_resources": {},
        "actor_resources": {"requests": {"cpu": 2.0, "memory": "1.5Gi"}},
        "actor_node_selector": {"spot": True},
        "env": {"LEVEL": 3.0},
        "actor_tolerations": [{"key": "spot", "operator": "Exists", "tolerationSeconds": 30.0}],
    }
    assert PodSettings().updated(parameters) == from_file
    assert PodSettings.model_validate_json(from_file.model_dump_json()) == from_file
    assert from_file.updated({"image": "other", "namespace": None}).env == {"LEVEL": "3"}


def test_every_mistake_is_told_with_its_line(tmp_path):
    with pytest.raises(BadInputError) as caught:
        load(
            tmp_path,
            "namespce: a\nservice_account: My Account\n"
            "actor_resources: {requests: {memory: 4GB}}\nserver_resources: {cpu: 1}\n",
        )
    lines = [line.partition("pods.yaml:")[2] for line in str(caught.value).splitlines()]
    assert [line[0] for line in lines] == list("1234")
    assert "did you mean 'namespace'" in lines[0]
    assert "actor_resources.requests.memory: should be a quantity" in lines[2]


def test_an_empty_file_sets_nothing(tmp_path):
    assert load(tmp_path, "# later\n") == PodSettings()


@pytest.mark.parametrize(
    ("resources", "cause"),
    [
        ({"requests": {"cpus": 2}}, "unknown resource 'cpus'; did you mean 'cpu'"),
        ({"limits": {"gpu": 1}}, "nvidia.com/gpu"),
        ({"requests": {"cpu": 2}, "limits": {"cpu": "1500m"}}, "2, is above its limit, 1500m"),
        ({"requests": {"Memory": "1Gi"}, "limits": {"memory": "1G"}}, "above its limit"),
        ({"requests": {"memory": "512m"}}, "thousandths of a byte; write 512Mi"),
        ({"limits": {"memory": 4}}, "under a megabyte"),
        ({"requests": {"cpu": "500M"}}, "500m for half a CPU"),
    ],
)
def test_resources_that_cannot_work_are_refused_in_a_file_and_as_parameters(
    tmp_path, resources, cause
):
    with pytest.raises(BadInputError, match=f"pods.yaml:1: actor_resources.*{cause}"):
        load(tmp_path, f"actor_resources: {resources}")
    with pytest.raises(BadInputError, match=cause):
        PodSettings().updated({"server_resources": resources})


def test_resources_with_a_domain_and_requests_at_their_limits_are_kept(tmp_path):
    amounts = {"cpu": "500m", "memory": "1Gi", "nvidia.com/gpu": "1", "hugepages-2Mi": "4Mi"}
    resources = {"requests": amounts, "limits": amounts | {"cpu": "0.5", "memory": "1024Mi"}}
    assert load(tmp_path, f"actor_resources: {resources}").actor_resources.model_dump() == resources


def test_minutes_are_not_read_as_millions_of_seconds(tmp_path):
    assert load(tmp_path, "startup_timeout: 1.5k").startup_timeout == 1500
    with pytest.raises(BadInputError, match="seconds without a unit"):
        load(tmp_path, "startup_timeout: 15m")
