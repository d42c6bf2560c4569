# All that a launcher does. Bind it to whoever runs one.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: sc2academy-launcher
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, list, patch, delete]
  - apiGroups: [""]
    resources: [services]
    verbs: [create, list]
  # A fleet's credentials, which go when its Jobs do. A launcher can read no Secret.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  # Pods are created only as dry runs, which show why a Job can't create them.
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, list]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: sc2academy-launcher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: sc2academy-launcher
subjects:
  - kind: ServiceAccount
    name: sc2academy-launcher
