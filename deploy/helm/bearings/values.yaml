# Build the Dockerfile, and push it where the cluster can pull it.
image:
  repository: bearings
  tag: ""  # The chart's appVersion by default.
  pullSecrets: []  # As in [{name: mine}].

# More than one needs `redis`, and a models volume that is ReadWriteMany.
replicas: 1

# A Secret with the files of the server/ folder from `bearings-server credentials`.
credentialsSecret: bearings-credentials

redis:
  url: ""  # redis://[USER@]HOST[:PORT][/DATABASE]
  passwordSecret: ""  # A Secret with the key `password`.

models:
  existingClaim: ""  # Without one the chart makes a claim, which outlives the release.
  accessMode: ReadWriteOnce  # Of either claim.
  storageClass: ""
  size: 10Gi

# Of the gRPC port. The HTTP port has a headless service of its own, inside the cluster.
service:
  type: ClusterIP
  port: 50051
  annotations: {}

# Further flags of `serve`, as in {max-sessions: 500, log-level: warning}.
settings: {}

# The server gets a thread for each CPU requested. Memory must hold three versions of each model, and
# twice max-waiting-bytes.
resources:
  requests: {cpu: 2, memory: 1Gi}
  limits: {memory: 4Gi}

podAnnotations: {}
nodeSelector: {}
tolerations: []
