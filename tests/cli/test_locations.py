"""`train` with a bucket or a cluster that it can't use."""

import json
import subprocess
import sys

import pytest
from tests.cli.commands import sc2academy
from tests.relay import Answer, serving
from tests.storage.emulators import pointed_at


def refusal(*arguments, **options):
    result = sc2academy("train", "quick", *arguments, **options)
    [line] = result.stderr.splitlines()
    assert result.returncode == 2
    return line


def test_a_missing_bucket(bucket):
    assert "there is no bucket 'absent'" in refusal("--out=gs://absent/run")


@pytest.mark.parametrize("may_create", [False, True])
def test_a_bucket_that_we_may_only_read_or_add_to(bucket, usual_emulator, may_create):
    def guard(request):
        is_allowed = request.method == "GET" or (
            may_create and "ifGenerationMatch=0" in request.path
        )
        return request.forward(usual_emulator) if is_allowed else Answer(403)

    with serving(guard) as url, pointed_at(url):
        assert "permission denied" in refusal(f"--out={bucket.location}")
    assert "run.json" not in bucket.names()


def test_pod_settings_that_cannot_work(tmp_path, monkeypatch):
    out = f"--out={tmp_path}/run"
    assert "go with --fleet kubernetes" in refusal(out, "--image=i")
    assert "Pods need an image" in refusal(out, "--fleet=kubernetes")
    with serving(lambda _: Answer(500)) as url:
        kubeconfig = {
            "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "c"}}],
            "clusters": [{"name": "c", "cluster": {"server": url}}],
        }
        (tmp_path / "kubeconfig").write_text(json.dumps(kubeconfig))
        monkeypatch.setenv("KUBECONFIG", str(tmp_path / "kubeconfig"))
        assert "Pods can't see the folder" in refusal(out, "--fleet=kubernetes", "--image=i")
    assert not (tmp_path / "run").exists()


def test_the_command_line_loads_no_cloud_library_until_it_needs_one():
    script = "import sys, sc2academy.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"kfp", "kubernetes", "google.cloud.storage"} & set(loaded)
