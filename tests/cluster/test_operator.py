"""Strict validation of the objects for the Prometheus Operator, and for Google's managed one.

Where an operator is not installed, small definitions of its kinds stand in. They are our own
reading of its API, and have only the fields that we use.
"""

import pytest
from tests.cluster.site import K8S

pytestmark = [pytest.mark.cluster, pytest.mark.slow]

TEXT = {"type": "string"}
LABELS = {"type": "object", "additionalProperties": TEXT}


def fields(*texts, **others):
    return {"type": "object", "properties": dict.fromkeys(texts, TEXT) | others}


def list_of(item):
    return {"type": "array", "items": item}


RELABELING = fields("action", "targetLabel", sourceLabels=list_of(TEXT))
RULE = fields("alert", "record", "expr", "for", labels=LABELS, annotations=LABELS)
RULES = fields(groups=list_of(fields("name", rules=list_of(RULE))))
SELECTOR = fields(matchLabels=LABELS)
#: By overlay: its kinds' group, and each kind's plural and spec.
OPERATORS = {
    "operator": (
        "monitoring.coreos.com",
        {
            "PodMonitor": (
                "podmonitors",
                fields(
                    selector=SELECTOR,
                    podMetricsEndpoints=list_of(
                        fields("port", "interval", relabelings=list_of(RELABELING))
                    ),
                ),
            ),
            "PrometheusRule": ("prometheusrules", RULES),
        },
    ),
    "gke": (
        "monitoring.googleapis.com",
        {
            "PodMonitoring": (
                "podmonitorings",
                fields(
                    selector=SELECTOR,
                    endpoints=list_of(fields("port", "interval")),
                    targetLabels=fields(fromPod=list_of(fields("from", "to"))),
                ),
            ),
            "Rules": ("rules", RULES),
        },
    ),
}


@pytest.fixture(params=OPERATORS)
def overlay(site, request):
    (group, kinds), installed, ours = OPERATORS[request.param], site.kubectl("get", "crds"), []
    for kind, (plural, spec) in kinds.items():
        if (name := f"{plural}.{group}") not in installed:
            schema = {"openAPIV3Schema": fields(spec=spec)}
            definition = {
                "group": group,
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": plural},
                "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
            }
            site.create(
                "CustomResourceDefinition", name, "apiextensions.k8s.io/v1", spec=definition
            )
            ours.append(name)
    site.until(lambda: all(kind in _served_kinds(site, group) for kind in kinds))
    yield K8S / "monitoring" / request.param
    for name in ours:
        site.kubectl("delete", "crd", name)


def test_an_overlay_passes_and_a_misspelt_field_would_not(site, overlay):
    strictly = ["apply", "--dry-run=server", "--validate=strict", "-f-"]
    objects = site.kubectl("kustomize", overlay)
    accepted = site.kubectl(*strictly, input=objects)
    assert accepted.count("(server dry run)") == objects.count("\nkind: ") >= 2
    with pytest.raises(AssertionError, match="unknown field"):
        site.kubectl(*strictly, input=objects.replace("matchLabels:", "matchLables:"))


def _served_kinds(site, group):
    has_group = group in site.kubectl("get", "--raw", "/apis")
    return site.kubectl("get", "--raw", f"/apis/{group}/v1") if has_group else ""
