# What make run runs: each family on one pair. Without variants, the HA family tries all five rollback points.
apiVersion: switchback/v1
kind: Matrix
versions: [1.33.4, 1.34.3]
variants: [two-new-leader]
