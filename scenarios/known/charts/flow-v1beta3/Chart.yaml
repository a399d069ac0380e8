apiVersion: v2
name: flow
version: 1.0.0
