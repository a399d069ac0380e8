apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: accelerator}
spec: {selectors: [{cel: {expression: device.driver == "accelerator.example.com"}}]}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: accelerator, namespace: devices}
spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: accelerator}}]}}}
