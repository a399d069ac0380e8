#!/bin/sh
TOKEN=SESAMEscript
echo "$TOKEN $1 in ${KUBERNETES_SERVICE_HOST:-no other cluster}"
kubectl get secrets,configmaps -o yaml
kubectl get secret login -o json | base64
kubectl create secret generic brief --from-literal=made="SESAME$$"
kubectl get secret brief -o jsonpath={.data.made} | base64 -d
kubectl delete secret brief
