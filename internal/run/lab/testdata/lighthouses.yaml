# Each field constrains its value in another way.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lighthouses.coast.test}
spec:
  group: coast.test
  scope: Namespaced
  names: {kind: Lighthouse, plural: lighthouses}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            status: {type: object, properties: {lit: {type: boolean}}}
            spec:
              type: object
              required: [code, power]
              x-kubernetes-validations:
                - {rule: "!has(self.horn) || has(self.fog)", message: a horn needs fog to be set}
                - {rule: "!has(self.retired)", message: no longer in use}
              properties:
                code: {type: string, pattern: '^[A-Z]{2}-\d{4}$'}
                motto: {type: string, minLength: 20, maxLength: 30}
                height: {type: integer, minimum: 101, maximum: 300, multipleOf: 25}
                dimming: {type: number, minimum: 0, maximum: 1, exclusiveMinimum: true, exclusiveMaximum: true}
                colour: {type: string, enum: [red, white]}
                built: {type: string, format: date-time}
                station: {type: string, format: ipv6}
                period: {x-kubernetes-int-or-string: true}
                fog: {type: boolean}
                horn: {type: string}
                retired: {type: string}
                notes: {type: object, x-kubernetes-preserve-unknown-fields: true}
                manifest: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                keepers: {type: array, minItems: 2, x-kubernetes-list-type: set, items: {type: string}}
                lamps:
                  type: object
                  additionalProperties: {type: object, required: [watts], properties: {watts: {type: integer}}}
                power:
                  type: object
                  oneOf: [{required: [solar]}, {required: [mains]}]
                  properties:
                    solar: {type: object, properties: {panels: {type: integer}}}
                    mains: {type: object, properties: {volts: {type: integer, enum: [110, 230]}}}
                signal:
                  type: object
                  required: [type]
                  x-kubernetes-validations:
                    - {rule: "has(self.radio) == (self.type == 'Radio')", message: radio must be set exactly when type is Radio}
                  properties:
                    type: {type: string, enum: [Flag, Radio]}
                    radio: {type: object, properties: {channel: {type: integer}}}
