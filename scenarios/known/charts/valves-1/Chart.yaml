apiVersion: v2
name: valves
version: 1.0.0
