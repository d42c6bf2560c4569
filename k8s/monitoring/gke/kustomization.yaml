# For Google Cloud Managed Service for Prometheus:
#   kubectl apply -k k8s/monitoring/gke -n NAMESPACE
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/part-of: sc2academy
resources:
  - pod-monitoring.yaml
  - rules.yaml
