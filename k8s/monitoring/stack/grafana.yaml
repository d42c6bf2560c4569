# It keeps no state. Each pod makes up a password for `admin`, which this prints:
#   kubectl exec deploy/sc2academy-grafana -c grafana -- cat /etc/login/password
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sc2academy-grafana
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: sc2academy-grafana}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sc2academy-grafana
        sidecar.istio.io/inject: "false"
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 472
        fsGroup: 472
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: password
          image: &image grafana/grafana:11.6.16
          command: [sh, -ec, "test -s $0 || od -An -N18 -tx1 /dev/urandom | tr -d ' \\n' > $0; test -s $0", /etc/login/password]
          resources:
            requests: {cpu: 50m, memory: 16Mi}
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: login, mountPath: /etc/login}
      containers:
        - name: grafana
          image: *image
          env:
            - {name: GF_SECURITY_ADMIN_PASSWORD__FILE, value: /etc/login/password}
            - {name: GF_AUTH_ANONYMOUS_ENABLED, value: "false"}
            - {name: GF_SNAPSHOTS_EXTERNAL_ENABLED, value: "false"}
            - {name: GF_ANALYTICS_REPORTING_ENABLED, value: "false"}
            - {name: GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH, value: /etc/dashboards/sc2academy.json}
          ports:
            - {name: web, containerPort: 3000}
          readinessProbe:
            httpGet: {path: /api/health, port: web}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
          securityContext: *confined
          volumeMounts:
            - {name: login, mountPath: /etc/login, readOnly: true}
            - {name: datasources, mountPath: /etc/grafana/provisioning/datasources}
            - {name: providers, mountPath: /etc/grafana/provisioning/dashboards}
            - {name: dashboards, mountPath: /etc/dashboards}
            - {name: data, mountPath: /var/lib/grafana}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: datasources
          configMap:
            name: sc2academy-grafana
            items: [{key: datasources.yml, path: datasources.yml}]
        - name: providers
          configMap:
            name: sc2academy-grafana
            items: [{key: dashboards.yml, path: dashboards.yml}]
        - name: dashboards
          configMap: {name: sc2academy-dashboard}
        - {name: login, emptyDir: {}}
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: sc2academy-grafana
spec:
  selector: {app.kubernetes.io/name: sc2academy-grafana}
  ports:
    - {name: web, port: 3000, targetPort: web}
