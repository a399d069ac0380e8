resources: [hooks.yaml]
configMapGenerator: [{name: settings, literals: [size=1]}]
