---
- &template
  group: package-operator.run
  version: v1alpha1
  scope: Namespaced
  names:
    kind: ObjectTemplate
    listKind: ObjectTemplateList
    plural: objecttemplates
    singular: objecttemplate
    shortNames: [objtmpl, ot]
  role: object_template
  finalizer: package-operator.run/cached
  description: >-
    Renders objects from values in other objects, and keeps them up to date. Its sources and outputs are in its own
    namespace.
  columns:
    - name: Invalid
      type: string
      jsonPath: .status.conditions[?(@.type=="package-operator.run/Invalid")].status
  spec:
    description: What to read, and what to make of it.
    required: [sources, template]
    properties:
      template:
        description: >-
          Text that renders to YAML, with one output in each document. It sees the sources' values as config, and
          facts about the cluster as environment. A missing key is an error.
        type: string
      engine:
        description: The template's language. go (the default) is text/template with Sprig's functions.
        type: string
        enum: [go, jinja2]
      sources:
        description: The objects to read, in order. A change to one renders the template again. May be empty.
        type: array
        items:
          type: object
          required: [apiVersion, kind, items]
          x-kubernetes-validations:
            - rule: has(self.name) != has(self.selector)
              message: a source needs either name or selector
          properties:
            apiVersion: {description: The object's API version., type: string}
            kind: {description: The object's kind., type: string}
            name: {description: The object's name., type: string}
            namespace:
              description: >-
                The object's namespace. An ObjectTemplate may name only its own, which is the default. A
                ClusterObjectTemplate must name one for a namespaced kind.
              type: string
            selector:
              description: >-
                Chooses objects by label, in place of name. Each item's destination then gets a map from object name
                to value.
              type: object
              properties:
                matchLabels:
                  description: Labels that an object must have.
                  type: object
                  additionalProperties: {type: string}
                matchExpressions:
                  description: Requirements that an object's labels must meet.
                  type: array
                  items:
                    type: object
                    required: [key, operator]
                    properties:
                      key: {description: The label's key., type: string}
                      operator:
                        description: How the label relates to values.
                        type: string
                        enum: [In, NotIn, Exists, DoesNotExist]
                      values:
                        description: For In and NotIn.
                        type: array
                        items: {type: string}
            optional:
              description: >-
                Lets the object be absent, which skips the items that have no default, or the selector match nothing,
                which gives empty maps.
              type: boolean
            items:
              description: The values to copy. May be empty.
              type: array
              items:
                type: object
                required: [key, destination]
                properties:
                  key:
                    description: >-
                      Where to read, in kubectl's JSONPath, such as .data.host. One match gives that value, and none
                      or several give a list.
                    type: string
                  destination:
                    description: Where the value goes under config, as keys that each follow a dot, such as .db.host.
                    type: string
                  default:
                    description: >-
                      The value to use when the field, or an optional object, is absent. Without it, an absent field is
                      an error.
                    x-kubernetes-preserve-unknown-fields: true
                    nullable: true
  status:
    description: What the last run found.
    properties:
      phase:
        description: Error while the condition package-operator.run/Invalid is present, and otherwise Active.
        type: string
      controllerOf:
        description: The first output. The inventory has them all.
        type: object
        properties:
          group: {description: "Its API group, which is empty for the core group.", type: string}
          version: {description: Its version within the group., type: string}
          kind: {description: Its kind., type: string}
          name: {description: Its name., type: string}
          namespace: {description: "Its namespace, if it has one.", type: string}

- <<: *template
  scope: Cluster
  names:
    kind: ClusterObjectTemplate
    listKind: ClusterObjectTemplateList
    plural: clusterobjecttemplates
    singular: clusterobjecttemplate
    shortNames: [clobjtmpl, cot]
  description: >-
    Renders objects from values in other objects, and keeps them up to date. Its sources and outputs may be
    cluster-scoped or in any namespace.
