# Three nodes that share a bucket (docs/operations/cluster.md). Set the image, the bucket and its region, and see secret.yaml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fontbake
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: fontbake}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fontbake}
    spec:
      automountServiceAccountToken: false
      # These would add variables named FONTBAKE_*, like the daemon's own.
      enableServiceLinks: false
      # The pause before the stop, and up to 8 seconds for bakes and replies to end.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: fontbake}
      containers:
        - name: fontbake
          image: registry.example/fontbake:0.3.0
          ports:
            - {name: http, containerPort: 8080}
          env:
            - {name: FONTBAKE_S3_URL, value: "https://my-bucket.s3.example"}
            - {name: AWS_REGION, value: us-east-1}
            - name: AWS_ACCESS_KEY_ID
              valueFrom:
                secretKeyRef: {name: fontbake, key: AWS_ACCESS_KEY_ID}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom:
                secretKeyRef: {name: fontbake, key: AWS_SECRET_ACCESS_KEY}
            - {name: FONTBAKE_TOKENS, value: /etc/fontbake/tokens}
            # The daemon counts the machine's cores, whatever the pod's share. Past its memory limit the whole
            # container is killed, so the limit allows for each worker's job and a reply as large.
            - {name: FONTBAKE_WORKERS, value: "2"}
            - {name: FONTBAKE_JOB_MEMORY, value: 1G}
          resources:
            requests: {cpu: "1", memory: 1Gi, ephemeral-storage: 10Gi}
            limits: {cpu: "2", memory: 5Gi, ephemeral-storage: 20Gi}
          # /healthz stays 200 while the bucket is down: a pod still serves what it holds, and a restart would not help.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # Not /readyz: a bucket fails for all pods at once, and they would all stop serving reads.
          readinessProbe:
            httpGet: {path: /readyz/node, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Requests keep coming until the Service has dropped the pod.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tokens, mountPath: /etc/fontbake, readOnly: true}
      volumes:
        # Only a cache of the bucket.
        - name: data
          emptyDir: {}
        - name: tokens
          secret:
            secretName: fontbake
            defaultMode: 0440
            items:
              - {key: tokens, path: tokens}
---
apiVersion: v1
kind: Service
metadata:
  name: fontbake
spec:
  selector: {app.kubernetes.io/name: fontbake}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fontbake
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: fontbake}
