# The shape of config.yaml (`config`) and of a source document's file (`area`).
# A study's parameters, a method's options and a figure's options are checked by SCHEMA and OPTIONS in their own modules.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  config:
    type: object
    properties:
      scale: {enum: [quick, paper]}
      seed: {type: integer, minimum: 0}
      experiments:
        type: array
        minItems: 1
        items: {if: {type: string}, else: {$ref: "#/$defs/experiment"}}
      outputs: {type: array, items: {$ref: "#/$defs/output"}}
      methods:
        type: array
        items:
          $ref: "#/$defs/method"
          properties:
            add_to: {type: array, minItems: 1, items: {type: string}}
          required: [add_to]
      data:
        type: object
        additionalProperties:
          type: [string, object, "null"]
          properties:
            url: {type: string, pattern: "^https?://"}
            sha256: {type: string, pattern: "^[0-9a-fA-F]{64}$"}
          required: [url, sha256]
          additionalProperties: false
      define: {}
    additionalProperties: false

  area:
    type: object
    properties:
      source: {type: string}
      claims: {$ref: "#/$defs/module"}
      define: {}
      experiments: {type: array, items: {$ref: "#/$defs/experiment"}}
      outputs: {type: array, items: {$ref: "#/$defs/output"}}
    required: [source, experiments, outputs]
    additionalProperties: false

  experiment:
    type: object
    $ref: "#/$defs/settings"
    properties:
      name: {$ref: "#/$defs/name"}
      study: {$ref: "#/$defs/module"}
      fixed: {type: object}
      grid: {type: array, minItems: 1, items: {type: object}}
      data: {type: string}
      resources:
        type: object
        properties:
          mem_mb: {type: integer, minimum: 100}
          minutes: {type: integer, minimum: 1}
        additionalProperties: false
      methods: {}
      replicates: {}
      ladder: {}
      target: {}
      pilot: {}
      keep_mb: {}
    required: [name, study]
    additionalProperties: false

  settings:
    properties:
      methods: {type: array, items: {$ref: "#/$defs/method"}}
      pilot: {$ref: "#/$defs/method"}
      replicates: {type: integer, minimum: 1, maximum: 1000000}
      keep_mb: {type: number, minimum: 0}
      ladder:
        type: [array, object]
        minItems: 1
        items: {type: [integer, object], minimum: 1, maximum: 1.0e+18}
        properties:
          from: {type: number, minimum: 1}
          to: {type: number, maximum: 1.0e+18}
      target:
        type: object
        properties:
          measure: {type: string}
          at_least: {type: number, exclusiveMinimum: 0}
          at_most: {type: number, exclusiveMinimum: 0}
        if: {required: [at_most]}
        then: {properties: {at_least: false}}
        else: {required: [at_least]}
        additionalProperties: false

  method:
    type: object
    properties:
      # A spreadsheet would run a name that starts like a formula.
      name: {type: string, pattern: "^[^=+@\\s-]"}
      use: {$ref: "#/$defs/module"}
      file: {type: string}
      function: {type: string}
      command: {type: string, minLength: 1}
      depends: {type: array, items: {type: string}}
    required: [name]

  output:
    type: object
    properties:
      name: {$ref: "#/$defs/name"}
      from: {type: array, minItems: 1, items: {type: string}}
      where: {type: object}
      table: {$ref: "#/$defs/module"}
      figure: {type: object}
      origin: {enum: [reproduction, illustration]}
      caption: {type: string}
    required: [name, from]
    additionalProperties: false

  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"}
  module: {type: string, pattern: "^[a-z0-9_]+(\\.[a-z0-9_]+)*$"}
