apiVersion: monitoring.googleapis.com/v1
kind: PodMonitoring
metadata:
  name: sc2academy
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: sc2academy
  endpoints:
    - {port: metrics, interval: 30s}
  targetLabels:
    fromPod:
      - {from: app.kubernetes.io/component, to: component}
