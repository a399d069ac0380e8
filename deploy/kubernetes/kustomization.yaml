# Make your lock in this folder first: switchback matrix lock FILE
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: switchback
resources: [job.yaml]
configMapGenerator:
  - name: switchback-matrix
    files: [matrix.lock.json] # and your own scenarios and manifests, which must lie in this folder
images:
  - name: switchback
    newName: localhost/switchback/switchback # where you have pushed the image
