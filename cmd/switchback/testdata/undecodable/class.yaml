apiVersion: resource.k8s.io/v1alpha3
kind: DeviceClass
metadata: {name: accelerator}
spec: {selectors: [{cel: {expression: device.driver == "accelerator.example.com"}}]}
