apiVersion: v2
name: outlook
version: 1.0.0
