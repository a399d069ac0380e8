# Put your lock here first: switchback matrix lock FILE --output deploy/kubernetes/matrix.lock.json
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: switchback
resources: [job.yaml]
configMapGenerator:
  - name: switchback-matrix
    files: [matrix.lock.json] # and your own scenarios, if it names any
images:
  - name: switchback
    newName: localhost/switchback/switchback # where you have pushed the image
