---
- &bundle
  group: smith.atlassian.com
  version: v1
  scope: Namespaced
  names: {kind: Bundle, listKind: BundleList, plural: bundles, singular: bundle}
  role: bundle
  finalizer: smith.atlassian.com/deleteResources
  description: Objects that are applied in dependency order, each once those that it refers to are ready.
  required: [spec]
  spec:
    description: The objects and how they depend on each other.
    required: [resources]
    x-kubernetes-validations:
      - rule: "!(has(self.parts) && has(self.partOf))"
        message: a part cannot have parts
    properties:
      interpolate:
        description: Lets !{name} stand inside a longer string. The text !{ itself is then written !!{.
        type: boolean
      parts:
        description: Resources of this kind, and in this namespace, whose entries are applied with those here.
        type: array
        maxItems: 20
        items: {type: string, minLength: 1, maxLength: 253}
      partOf:
        description: Makes this a part, which only holds entries for the resource of this name.
        type: string
        minLength: 1
      revision:
        description: Any text. Nothing is applied or pruned until the resource and all its parts have the same.
        type: string
      resources:
        description: The entries, one for each object. Their references decide the order.
        type: array
        maxItems: 1000
        items:
          type: object
          required: [name, spec]
          properties:
            name: &name
              description: The entry's name, unique in the Bundle. It need not be the object's.
              type: string
              minLength: 1
              maxLength: 253
              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
            references:
              description: The entries that must be ready first, and the values to take from them.
              type: array
              items:
                type: object
                required: [resource]
                properties:
                  resource: {<<: *name, description: The name of another entry.}
                  name:
                    <<: *name
                    description: The placeholder's name, used as !{name}. Without one, the reference only orders.
                    pattern: ^[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*$
                  path:
                    description: A JSONPath into the other entry's live object, without braces, such as spec.clusterIP.
                    type: string
                  modifier:
                    <<: *name
                    description: With bindsecret, the path reads the decoded Secret of a ServiceBinding.
                  example:
                    description: A value like the real one, to validate with before the dependency is ready.
                    x-kubernetes-preserve-unknown-fields: true
                  wait:
                    description: Wait for the field to appear, where its absence would be an error.
                    type: boolean
                  ready:
                    description: If false, the other entry need only have been applied.
                    type: boolean
            readyWhen:
              description: A CEL test of the live object, self, that replaces the rule for its kind.
              type: string
              maxLength: 2048
            failedWhen:
              description: A CEL test of the live object, self, that fails the entry. It is tried before readyWhen.
              type: string
              maxLength: 2048
            recreate:
              description: Delete the object and create it again when a change touches an immutable field.
              type: boolean
            spec:
              description: Exactly one of object, plugin and reference.
              type: object
              x-kubernetes-validations:
                - rule: (has(self.object)?1:0) + (has(self.plugin)?1:0) + (has(self.reference)?1:0) == 1
                  message: must have exactly one of object, plugin and reference
              properties:
                object:
                  description: A manifest. Only a ClusterBundle takes a cluster-scoped kind. Its values may be placeholders.
                  type: object
                  required: [apiVersion, kind, metadata]
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    apiVersion: &apiVersion {description: The object's API version., type: string, minLength: 1}
                    kind: &kind {description: The object's kind., type: string, minLength: 1}
                    metadata:
                      description: The object's metadata. In a ClusterBundle, a namespaced object needs its namespace.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        name: &objectName
                          <<: *name
                          description: The object's name. It cannot be a placeholder.
                          pattern: ^[^/%{}\s]+$
                        labels:
                          description: The object's labels. They cannot be placeholders.
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 63
                            pattern: ^(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?$
                        annotations:
                          description: The object's annotations.
                          type: object
                          additionalProperties: {type: string}
                        finalizers:
                          description: The object's finalizers.
                          type: array
                          items: {type: string, minLength: 1}
                        ownerReferences:
                          description: Owners besides the Bundle and the entry's dependencies. None may be a controller.
                          type: array
                          items:
                            type: object
                            required: [apiVersion, kind, name]
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              apiVersion: {description: The owner's API version., type: string}
                              kind: {description: The owner's kind., type: string}
                              name: {description: The owner's name., type: string}
                plugin:
                  description: An object that a plugin makes.
                  type: object
                  required: [name, objectName]
                  properties:
                    name: {<<: *name, description: "The plugin's name, such as reshape-secret."}
                    objectName: {<<: *name, description: The name that the plugin's object gets.}
                    namespace: &namespace
                      description: The object's namespace, in a ClusterBundle. A Bundle may name only its own.
                      type: string
                    spec:
                      description: The plugin's input. Its values may be placeholders.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                reference:
                  description: An object that the Bundle waits for and reads, and never changes.
                  type: object
                  required: [apiVersion, kind, name]
                  properties:
                    apiVersion: *apiVersion
                    kind: *kind
                    name: *objectName
                    namespace: *namespace
  status:
    description: What the last run found.
    properties:
      resourceStatuses:
        description: The state of each entry, in the order of the spec.
        type: array
        items:
          type: object
          required: [name]
          properties:
            name: {description: The entry's name., type: string}
            conditions:
              description: Blocked, InProgress, Ready and Error.
              type: array
              items:
                type: object
                required: [type, status]
                properties:
                  type: {description: What the condition is about., type: string}
                  status: {description: Whether it holds., type: string, enum: ["True", "False", Unknown]}
                  reason: {description: "DependenciesNotReady, RetriableError or TerminalError.", type: string}
                  message: {description: The cause in full., type: string}
                  lastTransitionTime: {description: When the status last changed., type: string, format: date-time}
      objectsToDelete:
        description: Objects that the Bundle controls and no longer names, until they have gone.
        type: array
        items:
          type: object
          required: [group, version, kind, name]
          properties:
            group: &group {description: The object's API group. Empty for the core group., type: string}
            version: &version {description: The version of that group., type: string}
            kind: {description: The object's kind., type: string}
            name: {description: The object's name., type: string}
      pluginStatuses:
        description: The plugins that the entries use, each with the kind that it makes.
        type: array
        items:
          type: object
          required: [name, group, version, kind]
          properties:
            name: {description: The plugin's name., type: string}
            group: *group
            version: *version
            kind: {description: The object's kind., type: string}
            status: {description: Ok or NoSuchPlugin., type: string}
      sweptGeneration:
        description: The generation at which the namespace was last searched for objects that the inventory lacks.
        type: integer
        format: int64

- <<: *bundle
  group: watchbill.dev
  version: v1alpha1
  scope: Cluster
  names: {kind: ClusterBundle, listKind: ClusterBundleList, plural: clusterbundles, singular: clusterbundle}
  description: Objects of any scope and namespace, which are applied in dependency order.
