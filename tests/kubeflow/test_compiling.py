"""What `compile` writes, and what `kfp run submit` makes of it."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from tests.cli.commands import sc2academy
from tests.relay import Answer, serving

from sc2academy.curriculum import load_curriculum
from sc2academy.fleets.kubernetes import PodSettings
from sc2academy.fleets.kubernetes.manifests import SAFE_TO_EVICT
from sc2academy.kubeflow.definition import FIXED_SETTINGS, compile_pipeline

REPOSITORY = Path(__file__).parents[2]
SHIPPED = REPOSITORY / "pipeline/pipeline.yaml"
TYPES = {
    "STRING": str,
    "NUMBER_INTEGER": int,
    "NUMBER_DOUBLE": (int, float),
    "LIST": list,
    "STRUCT": dict,
}


def documents(text):
    spec, platform = yaml.safe_load_all(text)
    del spec["sdkVersion"]
    return spec, platform


def stage_tasks(spec):
    tasks = spec["components"]["comp-exit-handler-1"]["dag"]["tasks"]
    return {key: task for key, task in tasks.items() if "name" in task["inputs"]["parameters"]}


def declared(spec):
    return spec["root"]["inputDefinitions"]["parameters"]


def test_the_shipped_pipeline_is_current():
    fresh = documents(compile_pipeline("standard", PodSettings()))
    assert documents(SHIPPED.read_text()) == fresh, "Run `make pipeline`."


def test_every_pod_setting_is_a_documented_parameter_and_two_are_required():
    parameters = declared(documents(SHIPPED.read_text())[0])
    of_steps = {name for name in PodSettings.model_fields if name.startswith("step_")}
    assert set(PodSettings.model_fields) - set(parameters) == FIXED_SETTINGS | of_steps
    assert {name for name, each in parameters.items() if not each.get("isOptional")} == {
        "out",
        "image",
    }
    manual = (REPOSITORY / "docs/kubernetes.md").read_text()
    assert all(f"`{name}`" in manual for name in {*parameters, *PodSettings.model_fields})


def test_steps_resist_eviction_and_only_a_stage_may_run_for_ever():
    spec, platform = documents(SHIPPED.read_text())
    executors = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
    for name, executor in executors.items():
        assert executor["podMetadata"]["annotations"] == {SAFE_TO_EVICT: "false"}
        assert ("activeDeadlineSeconds" in executor) != name.startswith("exec-stage"), name
    assert int(executors["exec-clean-up"]["activeDeadlineSeconds"]) == 600
    # Backends up to 2.17 refuse a pipeline that has this field.
    assert not any("policy" in task["retryPolicy"] for task in stage_tasks(spec).values())


def test_a_steps_settings_reach_every_step():
    term = {"matchExpressions": [{"key": "spot", "operator": "DoesNotExist"}]}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
    pods = PodSettings(
        labels={"team": "rl"},
        s3_secret="s3",
        step_annotations={SAFE_TO_EVICT: True},
        step_node_selector={"pool": "steady"},
        step_tolerations=[{"key": "taint", "tolerationSeconds": 5}],
        step_affinity={"nodeAffinity": required},
        step_resources={"limits": {"memory": "2Gi"}},
        step_retry_policy="always",
    )
    spec, platform = documents(compile_pipeline("quick", pods))
    executors = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
    for name, executor in executors.items():
        assert executor["podMetadata"] == {
            "labels": {"team": "rl"},
            "annotations": {SAFE_TO_EVICT: "true"},
        }
        assert executor["nodeSelector"]["labels"] == {"pool": "steady"}
        assert int(executor["tolerations"][0]["tolerationSeconds"]) == 5
        assert "DoesNotExist" in str(executor["nodeAffinity"])
        assert executor["secretAsVolume"][0]["secretName"] == "s3"
        container = spec["deploymentSpec"]["executors"][name]["container"]
        assert container["resources"]["resourceMemoryRequest"] == "2Gi"
        assert "AWS_SHARED_CREDENTIALS_FILE" in str(container["env"])
    assert all("ALWAYS" in str(task["retryPolicy"]).upper() for task in stage_tasks(spec).values())


def test_stages_wait_only_for_their_parents_checkpoint_and_nothing_is_cached():
    spec, _ = documents(compile_pipeline("paper", PodSettings()))
    tasks = stage_tasks(spec)
    keys = {task["taskInfo"]["name"]: key for key, task in tasks.items()}
    for stage in load_curriculum("paper").stages:
        task, parents = tasks[keys[stage.name]], {keys.get(stage.init_from)} - {None}
        assert set(task["dependentTasks"]) == {"plan", *parents}
        edges = task["inputs"].get("artifacts", {}).values()
        assert {edge["taskOutputArtifact"]["producerTask"] for edge in edges} == parents
        outputs = spec["components"][task["componentRef"]["name"]]["outputDefinitions"]
        kinds = {each["artifactType"]["schemaTitle"] for each in outputs["artifacts"].values()}
        assert kinds == {"system.Model", "system.Metrics", "system.Markdown"}
    assert "enableCache" not in json.dumps(spec)
    strategy = spec["root"]["dag"]["tasks"]["clean-up"]["triggerPolicy"]["strategy"]
    assert strategy == "ALL_UPSTREAM_TASKS_COMPLETED"


def test_any_names_compile_and_a_pods_file_sets_the_defaults(tmp_path):
    names = ["plan", "星", "a b", "7", "clean-up", "é" * 63, "x" * 62 + "1", "x" * 62 + "2"]
    names += ["plan-driver"]
    stages = [{"name": name, "map": "MoveToBeacon", "steps": 1} for name in names]
    curriculum, pods, to = (tmp_path / f"{name}.yaml" for name in ("in", "pods", "out"))
    curriculum.write_text(json.dumps({"name": "{{$.secret}} <b>", "stages": stages}))
    pods.write_text("image: mine:1\nvolume_claim: runs\nkey_secret: key\nenv: {A: b}\n")
    result = sc2academy("compile", curriculum, "--to", to, "--pods", pods)
    assert (result.returncode, result.stderr) == (0, "")
    spec, platform = documents(to.read_text())
    assert sorted(task["taskInfo"]["name"] for task in stage_tasks(spec).values()) == sorted(names)
    in_argo = [f"{key}{end}" for key in ("plan", *stage_tasks(spec)) for end in ("", "-driver")]
    assert len(set(in_argo)) == len(in_argo) and all(key[0].isalpha() for key in in_argo)
    assert "{{$.secret" not in json.dumps(spec)
    assert declared(spec)["image"]["defaultValue"] == "mine:1"
    assert declared(spec)["env"]["defaultValue"] == {"A": "b"}
    steps = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"].values()
    assert all(step["pvcMount"] and step["secretAsVolume"] for step in steps)


def test_a_variable_in_a_name_reaches_the_step_as_text(tmp_path):
    name, path = "$(HOME) $$ \\$ \N{ROCKET}", tmp_path / "c.yaml"
    path.write_text(
        json.dumps({"name": name, "stages": [{"name": "a", "map": "Simple64", "steps": "1M"}]})
    )
    pods = PodSettings(volume_path="/mnt/$(HOME)")
    spec, _ = documents(compile_pipeline(str(path), pods))
    given = spec["components"]["comp-exit-handler-1"]["dag"]["tasks"]["plan"]["inputs"][
        "parameters"
    ]
    curriculum, fixed = (
        given[key]["runtimeValue"]["constant"] for key in ("curriculum", "fixed_settings")
    )
    assert "$" not in curriculum + fixed
    path.write_text(curriculum, "utf-8")
    assert load_curriculum(str(path)).name == name
    assert PodSettings.model_validate_json(fixed) == pods


def test_a_curriculum_too_long_for_one_argument_is_refused(tmp_path):
    usual = f"&usual {{map: MoveToBeacon, steps: 1, functions: [{'Move_screen, ' * 99}no_op]}}"
    stages = ", ".join(f"{{<<: *usual, name: s{i}}}" for i in range(100))
    (tmp_path / "c.yaml").write_text(f"defaults: {usual}\nstages: [{stages}]")
    result = sc2academy("compile", tmp_path / "c.yaml", "--to", tmp_path / "out.yaml")
    assert result.returncode == 2 and "room for 100,000" in result.stderr


def test_compile_never_writes_over_its_curriculum(tmp_path):
    path, text = tmp_path / "mine.yaml", "stages: [{name: a, map: MoveToBeacon, steps: 1}]"
    path.write_text(text)
    assert sc2academy("compile", path, "--to", path).returncode == 2
    assert path.read_text() == text


def documented_submissions():
    for page in ("README.md", "docs/kubernetes.md"):
        text = (REPOSITORY / page).read_text().replace("\\\n", " ")
        commands = re.findall(r"^ *(kfp .*run submit .*)$", text, re.MULTILINE)
        assert commands, f"{page} no longer shows how to submit the pipeline."
        for command in commands:
            yield pytest.param(shlex.split(command, comments=True), id=page)


@pytest.mark.parametrize("command", list(documented_submissions()))
def test_the_documented_command_sends_the_pipeline_with_the_declared_types(command, tmp_path):
    runs = []

    def record(request):
        if request.method == "POST" and request.path.endswith("/runs"):
            runs.append(json.loads(request.body))
        known = {"experiment_id": "e", "run_id": "r", "created_at": "2026-01-01T00:00:00Z"}
        return Answer(200, json.dumps(known).encode())

    assert "--endpoint" not in command  # Nothing but the recorder may be contacted.
    with serving(record) as url:
        result = subprocess.run(
            [Path(sys.executable).with_name("kfp"), "--endpoint", url, *command[1:]],
            cwd=REPOSITORY,
            env={"HOME": str(tmp_path), "NO_GCE_CHECK": "true"},
            capture_output=True,
            text=True,
        )
    assert result.returncode == 0, result.stderr
    [run] = runs
    spec, sent = run["pipeline_spec"]["pipeline_spec"], run["runtime_config"]["parameters"]
    assert spec["root"] == documents(SHIPPED.read_text())[0]["root"]
    assert "enableCache" not in json.dumps(spec)
    assert {"out", "image"} <= set(sent) == {w.split("=")[0] for w in command if "=" in w}
    for name, value in sent.items():
        assert isinstance(value, TYPES[declared(spec)[name]["parameterType"]]), name
    PodSettings().updated({key: sent[key] for key in sent if key in PodSettings.model_fields})
