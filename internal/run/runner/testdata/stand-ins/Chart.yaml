apiVersion: v2
name: stand-ins
version: 1.0.0
