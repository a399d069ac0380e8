apiVersion: v2
name: flow
version: 2.0.0
