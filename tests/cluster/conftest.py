"""Tests on a real cluster. They use the one that these variables name, never the ambient one.

SC2_TEST_KUBECONFIG   an administrator's kubeconfig
SC2_TEST_IMAGE        the trainer image, built from this tree, that its nodes have or can pull
SC2_TEST_ADDRESS      an address of this machine that its pods can reach, for the GCS emulator
"""

import os
import secrets

import pytest
from tests.cluster.site import K8S, Site
from tests.required import required
from tests.storage.emulators import (
    S3_KEYS,
    emulator,
    minio,
    new_bucket,
    new_s3_bucket,
    pointed_at,
    s3_pointed_at,
    usual_command,
)


@pytest.fixture(scope="session")
def reachable_emulator():
    required("SC2_TEST_KUBECONFIG")
    with emulator(usual_command, required("SC2_TEST_ADDRESS")) as url:
        yield url


@pytest.fixture
def out(reachable_emulator):
    """A location in a new bucket, for this process, its children and the site's pods."""
    with pointed_at(reachable_emulator):
        yield f"{new_bucket(reachable_emulator).location}/run"


@pytest.fixture
def s3_out(site):
    """The same on MinIO. The site's pod settings gain the Secret that opens it."""
    with minio(required("SC2_TEST_ADDRESS")) as url, s3_pointed_at(url):
        lines = [f"{name.lower()} = {value}" for name, value in S3_KEYS.items()]
        file = "\n".join(["[default]", f"endpoint_url = {url}", *lines])
        site.create("Secret", "s3", stringData={"credentials": file})
        site.pod_settings["s3_secret"] = "s3"
        yield f"{new_s3_bucket().location}/run"


@pytest.fixture
def site(reachable_emulator, tmp_path, monkeypatch):
    """A new `restricted` namespace with k8s/base. Launchers get its launcher's rights, no more."""
    name, image = f"sc2-test-{secrets.token_hex(3)}", required("SC2_TEST_IMAGE")
    site = Site(os.environ["SC2_TEST_KUBECONFIG"], name, image, reachable_emulator, tmp_path)
    site.kubectl("create", "namespace", name)
    try:
        site.kubectl("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted")
        site.kubectl("apply", "-k", K8S / "base")
        site.until(lambda: "default" in site.kubectl("get", "serviceaccounts"))
        monkeypatch.setenv("KUBECONFIG", str(site.kubeconfig_of("sc2academy-launcher")))
        yield site
        print(site.kubectl("get", "events"))
    finally:
        site.kubectl("delete", "jobs", "--all", "--wait=false")
        site.kubectl("delete", "pods", "--all", "--grace-period=1", "--wait=false")
        site.kubectl("delete", "namespace", name, "--wait=false")
