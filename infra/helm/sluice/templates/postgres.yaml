{{- if include "sluice.runsPostgres" . }}
{{- $postgres := .Values.postgres }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "sluice.metadata" (list . "postgres") | nindent 2 }}
data:
  pg_hba.conf: |
    local all all trust
    hostssl all all all scram-sha-256
---
apiVersion: v1
kind: Service
metadata: {{- include "sluice.metadata" (list . "postgres") | nindent 2 }}
spec:
  selector: {{- include "sluice.selector" (list . "postgres") | nindent 4 }}
  ports:
    - { name: postgres, port: {{ $postgres.port }}, targetPort: postgres, appProtocol: tcp }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "sluice.metadata" (list . "postgres") | nindent 2 }}
spec:
  serviceName: {{ include "sluice.name" . }}-postgres
  replicas: 1
  # Or a pod that never became ready would block its own repair.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "sluice.selector" (list . "postgres") | nindent 6 }}
  template:
    metadata:
      # No version label, so that an upgrade of Sluice alone does not restart it.
      labels: {{- include "sluice.selector" (list . "postgres") | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "sluice.pod" (list . $postgres) | nindent 6 }}
      containers:
        - name: postgres
          image: {{ quote $postgres.image }}
          args:
            - postgres
            - --hba_file=/run/sluice/config/pg_hba.conf
            - --shared_buffers=512MB
            - --max_wal_size=2GB
            - --ssl=on
            - --ssl_cert_file=/run/sluice/tls/tls.crt
            - --ssl_key_file=/run/sluice/tls/tls.key
          {{- include "sluice.containerSecurity" . | nindent 10 }}
          resources: {{ toJson $postgres.resources }}
          {{- $password := include "sluice.key" (list . "postgres-password") | fromYaml }}
          {{- include "sluice.env" (dict "PGDATA" "/var/lib/postgresql/data/pgdata" "POSTGRES_DB" $postgres.database "POSTGRES_USER" $postgres.owner "POSTGRES_PASSWORD" $password) | nindent 10 }}
          ports:
            - { name: postgres, containerPort: 5432 }
          # Over TCP, which the server that sets a new volume up does not listen on. Nothing kills a long recovery.
          readinessProbe:
            exec: { command: [pg_isready, --host=127.0.0.1, --username={{ $postgres.owner }}] }
            timeoutSeconds: 5
            periodSeconds: 5
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: socket, mountPath: /var/run/postgresql }
            - { name: tmp, mountPath: /tmp }
            - { name: config, mountPath: /run/sluice/config, readOnly: true }
            - { name: tls, mountPath: /run/sluice/tls, readOnly: true }
      volumes:
        - { name: socket, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        - { name: config, configMap: { name: {{ include "sluice.name" . }}-postgres } }
        # 0440: Postgres refuses a key that everyone may read.
        - { name: tls, secret: { secretName: {{ include "sluice.tlsSecret" (list . "postgres") | quote }}, defaultMode: 288 } }
  {{- include "sluice.claim" $postgres.storage | nindent 2 }}
{{- end }}
