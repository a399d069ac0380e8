apiVersion: v2
name: valves
version: 2.0.0
