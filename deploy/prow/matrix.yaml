apiVersion: switchback/v1
kind: Matrix
last: 3
