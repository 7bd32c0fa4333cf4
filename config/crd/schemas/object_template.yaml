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
          facts about the cluster as environment, and with forEach the member as item. A missing key is an error.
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
                ClusterObjectTemplate needs this or namespaceSelector for a namespaced kind.
              type: string
            selector:
              description: >-
                Chooses objects by label, in place of name. Each item's destination then gets a map from object name
                to value.
              type: object
              properties: &selector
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
            namespaceSelector:
              description: >-
                Only in a ClusterObjectTemplate. Reads from every namespace with these labels, or from all if it is
                empty. Each item's destination then gets a map from namespace/name to value.
              type: object
              properties: *selector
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
      forEach:
        description: >-
          Renders the template once for each matching object, which is called a member. Each member succeeds or fails
          alone. A namespaced member's outputs must be in its own namespace.
        type: object
        required: [apiVersion, kind]
        properties:
          apiVersion: {description: The members' API version., type: string}
          kind: {description: The members' kind., type: string}
          selector:
            description: Chooses members by label. By default, every object of the kind is one.
            type: object
            properties: *selector
          namespace:
            description: >-
              The members' namespace. An ObjectTemplate may name only its own, which is the default. A
              ClusterObjectTemplate needs this or namespaceSelector for a namespaced kind.
            type: string
          namespaceSelector:
            description: >-
              Only in a ClusterObjectTemplate. Takes members from every namespace with these labels, or from all if it
              is empty.
            type: object
            properties: *selector
          outputKinds:
            description: The only kinds that a member's outputs may have. By default, any.
            type: array
            items:
              type: object
              required: [kind]
              properties:
                group: {description: "The API group, such as apps. Leave it out for the core group.", type: string}
                kind: {description: The kind., type: string}
          reportStatus:
            description: >-
              Writes the Ready condition and observedGeneration to each member's status. Without it, members are never
              changed.
            type: boolean
          statusTemplate:
            description: >-
              With reportStatus, text in the same engine that renders a map of more fields for the member's status. It
              also sees the member's live outputs as outputs, by kind and then by name.
            type: string
      failurePolicy:
        description: >-
          What happens when an output is refused. Stop (the default) writes none of the others, or with forEach none of
          that member's. Continue writes those that can be written.
        type: string
        enum: [Stop, Continue]
      pruneDelay:
        description: >-
          How long to keep an output that is no longer rendered, such as 10m or 24h. If it is rendered again in that
          time, it stays the same object. Deleting the template does not wait.
        type: string
        maxLength: 32
        pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
  status:
    description: What the last run found.
    properties:
      phase:
        description: Error while the condition package-operator.run/Invalid is present, and otherwise Active.
        type: string
      members:
        description: With forEach, the state of the members.
        type: object
        properties:
          total: {description: "How many there are, not counting those that are being deleted.", type: integer}
          ready: {description: How many have all their outputs applied and ready., type: integer}
          progressing: {description: How many are waiting to be rendered or for an output., type: integer}
          failed: {description: How many have failed., type: integer}
          unready:
            description: Up to 20 of those that are not ready, failed ones first.
            type: array
            items:
              type: object
              required: [name, state, reason, message]
              properties:
                name: {description: "The member, as namespace/name if it has a namespace.", type: string}
                state: {description: Failed or Progressing., type: string, enum: [Failed, Progressing]}
                reason: {description: One word for the cause., type: string}
                message: {description: The cause in full., type: string}
          unassignedOutputs:
            description: How many outputs from before the template had forEach are still waiting to be pruned.
            type: integer
      memberDigests:
        description: Written by release 0.2, and removed by the next run.
        type: string
      controllerOf:
        description: The first output, for a template without forEach. The inventory has them all.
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
