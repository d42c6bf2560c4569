# For multi-user Kubeflow, whose steps run as default-editor in a profile's namespace:
#   kubectl apply -k k8s/profile -n PROFILE
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
patches:
  - target:
      kind: RoleBinding
      name: sc2academy-launcher
    patch: |
      - op: add
        path: /subjects/-
        value: {kind: ServiceAccount, name: default-editor}
