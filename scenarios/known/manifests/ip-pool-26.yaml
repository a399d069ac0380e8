apiVersion: example.com/v1
kind: IPPool
metadata: {name: default}
spec: {blockSize: 26}
