# For Kubeflow Pipelines on its own, whose steps run as pipeline-runner in `kubeflow`.
# For multi-user Kubeflow, see ../profile.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kubeflow
resources:
  - ../base
patches:
  # Kubeflow's own Role lets the steps create no Secret.
  - target:
      kind: RoleBinding
      name: sc2academy-launcher
    patch: |
      - op: add
        path: /subjects/-
        value: {kind: ServiceAccount, name: pipeline-runner, namespace: kubeflow}
