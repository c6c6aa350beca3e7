# Fill in a copy outside the repository. With no tokens, the pods refuse to start.
apiVersion: v1
kind: Secret
metadata:
  name: fontbake
type: Opaque
stringData:
  tokens: |
    # Lines of "read TOKEN" or "write TOKEN".
  AWS_ACCESS_KEY_ID: ""
  AWS_SECRET_ACCESS_KEY: ""
