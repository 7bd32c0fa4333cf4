---
# Written by `make generate` from config/crd/schemas.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: checks.pingdom.k8s
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: pingdom.k8s
  scope: Namespaced
  names:
    kind: Checks
    listKind: ChecksList
    plural: checks
    singular: check
    categories:
      - watchbill
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: ID
          type: integer
          jsonPath: .status.ID
        - name: Type
          type: string
          jsonPath: .status.type
          priority: 1
        - name: Host
          type: string
          jsonPath: .status.hostname
        - name: State
          type: string
          jsonPath: .status.state
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
        - name: Held
          type: string
          jsonPath: .status.conditions[?(@.type=="Held")].status
        - name: Suspended
          type: string
          priority: 1
          jsonPath: .status.conditions[?(@.type=="Suspended")].status
        - name: Observing
          type: string
          priority: 1
          jsonPath: .status.conditions[?(@.type=="ObserveOnly")].message
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: One Pingdom check. Deleting the resource deletes the check and its history, unless
            it is orphaned.
          type: object
          properties:
            apiVersion:
              description: The group and version of this resource's API.
              type: string
            kind:
              description: The kind of this resource.
              type: string
            metadata:
              type: object
            spec:
              type: object
              description: The account, and the check under exactly one of http, httpcustom, tcp, udp,
                ping, dns, smtp, pop3, imap and transaction.
              properties:
                tokenSecretRef:
                  description: A Secret in this namespace that holds an API 3.1 token. Without it, the
                    operator's token is used.
                  type: object
                  required:
                    - name
                    - key
                  properties:
                    name:
                      description: The Secret's name.
                      type: string
                      minLength: 1
                      maxLength: 253
                    key:
                      description: The key in its data.
                      type: string
                      minLength: 1
                      maxLength: 253
                base-url:
                  description: Another API root, if the administrator has allowed it. Pingdom's own stands
                    for the operator's.
                  type: string
                adoptCheckID:
                  description: An existing check to take over in place of creating one. With the operator's
                    token, the administrator has to allow it.
                  type: integer
                  format: int64
                  minimum: 1
                maintenance:
                  description: Times at which the check sends no alerts. A window that is over is ignored.
                  type: array
                  maxItems: 50
                  items:
                    type: object
                    required:
                      - name
                      - from
                      - to
                    properties:
                      name:
                        description: Identifies the window within this resource.
                        type: string
                        minLength: 1
                        maxLength: 63
                      from:
                        description: When the window, or its first occurrence, starts, such as 2030-01-31T22:00:00Z.
                        type: string
                        format: date-time
                      to:
                        description: When the window, or its first occurrence, ends.
                        type: string
                        format: date-time
                      recurrence:
                        description: How the window repeats.
                        type: object
                        required:
                          - type
                          - until
                        properties:
                          type:
                            description: The unit of every.
                            type: string
                            enum:
                              - day
                              - week
                              - month
                          every:
                            description: The days, weeks or months from one occurrence to the next. By
                              default 1.
                            type: integer
                            minimum: 1
                            maximum: 365
                          until:
                            description: The time by which the last occurrence has ended.
                            type: string
                            format: date-time
                name:
                  description: Ignored. A check is named by the name inside its type.
                  type: string
                user:
                  description: Ignored. It is the login of API 2.1; use tokenSecretRef.
                  type: string
                password:
                  description: Ignored. It is the password of API 2.1; use tokenSecretRef.
                  type: string
                key:
                  description: Ignored. It is the application key of API 2.1; use tokenSecretRef.
                  type: string
                ping:
                  description: Sends ICMP echo requests.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    hostname:
                      description: The name or address to probe, without a scheme. Or use ingressRef.
                      type: string
                    ingressRef:
                      description: An Ingress in this namespace whose host is probed. The check follows
                        it.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          description: The Ingress's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        rule:
                          description: Which rule's host, from 0. By default the first that is no wildcard.
                          type: integer
                          minimum: 0
                    resolution:
                      description: Minutes between probes. Required.
                      type: integer
                      enum:
                        - 1
                        - 5
                        - 15
                        - 30
                        - 60
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    ipv6:
                      description: Probes over IPv6. An address as hostname decides this itself.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed probes before an alert. By default 2.
                      type: integer
                    notifyagainevery:
                      description: Failed probes between reminders. By default there are none.
                      type: integer
                    notifywhenbackup:
                      description: Announces recovery. By default false.
                      type: boolean
                    responsetime_threshold:
                      description: Milliseconds after which a probe has failed. By default 30000.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    probe_filters:
                      description: Where to probe from, separated by commas, such as region:EU. Or NA,
                        APAC, LATAM.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                http:
                  description: Requests a page over HTTP or HTTPS.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    hostname:
                      description: The name or address to probe, without a scheme. Or use ingressRef.
                      type: string
                    ingressRef:
                      description: An Ingress in this namespace whose host is probed. The check follows
                        it.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          description: The Ingress's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        rule:
                          description: Which rule's host, from 0. By default the first that is no wildcard.
                          type: integer
                          minimum: 0
                    resolution:
                      description: Minutes between probes. Required.
                      type: integer
                      enum:
                        - 1
                        - 5
                        - 15
                        - 30
                        - 60
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    ipv6:
                      description: Probes over IPv6. An address as hostname decides this itself.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed probes before an alert. By default 2.
                      type: integer
                    notifyagainevery:
                      description: Failed probes between reminders. By default there are none.
                      type: integer
                    notifywhenbackup:
                      description: Announces recovery. By default false.
                      type: boolean
                    responsetime_threshold:
                      description: Milliseconds after which a probe has failed. By default 30000.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    probe_filters:
                      description: Where to probe from, separated by commas, such as region:EU. Or NA,
                        APAC, LATAM.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                    url:
                      description: The path to request, with any query. By default /.
                      type: string
                    encryption:
                      description: Connects with TLS. By default false.
                      type: boolean
                    port:
                      description: By default 80, or 443 with encryption.
                      type: integer
                    verify_certificate:
                      description: Counts a bad certificate as down.
                      type: boolean
                    ssl_down_days_before:
                      description: Days before its expiry from which a certificate counts as bad. It turns
                        verify_certificate on.
                      type: integer
                    username:
                      description: The probe's login.
                      type: string
                    password:
                      description: The probe's password, in clear text. Prefer passwordSecretRef.
                      type: string
                    passwordSecretRef:
                      description: A Secret in this namespace that holds the probe's password.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          description: The Secret's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        key:
                          description: The key in its data.
                          type: string
                          minLength: 1
                          maxLength: 253
                    shouldcontain:
                      description: Text that the reply must hold. It excludes shouldnotcontain.
                      type: string
                    shouldnotcontain:
                      description: Text that the reply must not hold.
                      type: string
                    postdata:
                      description: A body to post.
                      type: string
                    postdataSecretRef:
                      description: A Secret in this namespace that holds the body to post.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          description: The Secret's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        key:
                          description: The key in its data.
                          type: string
                          minLength: 1
                          maxLength: 253
                    requestheaders:
                      description: Headers to send, by name.
                      type: object
                      additionalProperties:
                        type: string
                    requestheaderSecretRefs:
                      description: More headers, by name, whose values are in Secrets.
                      type: object
                      additionalProperties:
                        description: A Secret in this namespace that holds the header's value.
                        type: object
                        required:
                          - name
                          - key
                        properties:
                          name:
                            description: The Secret's name.
                            type: string
                            minLength: 1
                            maxLength: 253
                          key:
                            description: The key in its data.
                            type: string
                            minLength: 1
                            maxLength: 253
                httpcustom:
                  description: Requests an XML document in which the service reports its own state.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    hostname:
                      description: The name or address to probe, without a scheme. Or use ingressRef.
                      type: string
                    ingressRef:
                      description: An Ingress in this namespace whose host is probed. The check follows
                        it.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          description: The Ingress's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        rule:
                          description: Which rule's host, from 0. By default the first that is no wildcard.
                          type: integer
                          minimum: 0
                    resolution:
                      description: Minutes between probes. Required.
                      type: integer
                      enum:
                        - 1
                        - 5
                        - 15
                        - 30
                        - 60
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    ipv6:
                      description: Probes over IPv6. An address as hostname decides this itself.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed probes before an alert. By default 2.
                      type: integer
                    notifyagainevery:
                      description: Failed probes between reminders. By default there are none.
                      type: integer
                    notifywhenbackup:
                      description: Announces recovery. By default false.
                      type: boolean
                    responsetime_threshold:
                      description: Milliseconds after which a probe has failed. By default 30000.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    probe_filters:
                      description: Where to probe from, separated by commas, such as region:EU. Or NA,
                        APAC, LATAM.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                    url:
                      description: The document's path. Required.
                      type: string
                    additionalurls:
                      description: More URLs to request.
                      type: string
                    encryption:
                      description: Connects with TLS. By default false.
                      type: boolean
                    port:
                      description: By default 80, or 443 with encryption.
                      type: integer
                    verify_certificate:
                      description: Counts a bad certificate as down.
                      type: boolean
                    ssl_down_days_before:
                      description: Days before its expiry from which a certificate counts as bad. It turns
                        verify_certificate on.
                      type: integer
                tcp:
                  description: Opens a TCP connection.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    hostname:
                      description: The name or address to probe, without a scheme. Or use ingressRef.
                      type: string
                    ingressRef:
                      description: An Ingress in this namespace whose host is probed. The check follows
                        it.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          description: The Ingress's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        rule:
                          description: Which rule's host, from 0. By default the first that is no wildcard.
                          type: integer
                          minimum: 0
                    resolution:
                      description: Minutes between probes. Required.
                      type: integer
                      enum:
                        - 1
                        - 5
                        - 15
                        - 30
                        - 60
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    ipv6:
                      description: Probes over IPv6. An address as hostname decides this itself.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed probes before an alert. By default 2.
                      type: integer
                    notifyagainevery:
                      description: Failed probes between reminders. By default there are none.
                      type: integer
                    notifywhenbackup:
                      description: Announces recovery. By default false.
                      type: boolean
                    responsetime_threshold:
                      description: Milliseconds after which a probe has failed. By default 30000.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    probe_filters:
                      description: Where to probe from, separated by commas, such as region:EU. Or NA,
                        APAC, LATAM.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                    port:
                      description: The port. Required.
                      type: integer
                    stringtosend:
                      description: Text to send.
                      type: string
                    stringtoexpect:
                      description: Text that the reply must hold.
                      type: string
                udp:
                  description: Sends a UDP datagram.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    hostname:
                      description: The name or address to probe, without a scheme. Or use ingressRef.
                      type: string
                    ingressRef:
                      description: An Ingress in this namespace whose host is probed. The check follows
                        it.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          description: The Ingress's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        rule:
                          description: Which rule's host, from 0. By default the first that is no wildcard.
                          type: integer
                          minimum: 0
                    resolution:
                      description: Minutes between probes. Required.
                      type: integer
                      enum:
                        - 1
                        - 5
                        - 15
                        - 30
                        - 60
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    ipv6:
                      description: Probes over IPv6. An address as hostname decides this itself.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed probes before an alert. By default 2.
                      type: integer
                    notifyagainevery:
                      description: Failed probes between reminders. By default there are none.
                      type: integer
                    notifywhenbackup:
                      description: Announces recovery. By default false.
                      type: boolean
                    responsetime_threshold:
                      description: Milliseconds after which a probe has failed. By default 30000.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    probe_filters:
                      description: Where to probe from, separated by commas, such as region:EU. Or NA,
                        APAC, LATAM.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                    port:
                      description: The port. Required.
                      type: integer
                    stringtosend:
                      description: Text to send. Required.
                      type: string
                    stringtoexpect:
                      description: Text that the reply must hold. Required.
                      type: string
                dns:
                  description: Resolves the hostname.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    hostname:
                      description: The name or address to probe, without a scheme. Or use ingressRef.
                      type: string
                    ingressRef:
                      description: An Ingress in this namespace whose host is probed. The check follows
                        it.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          description: The Ingress's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        rule:
                          description: Which rule's host, from 0. By default the first that is no wildcard.
                          type: integer
                          minimum: 0
                    resolution:
                      description: Minutes between probes. Required.
                      type: integer
                      enum:
                        - 1
                        - 5
                        - 15
                        - 30
                        - 60
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    ipv6:
                      description: Probes over IPv6. An address as hostname decides this itself.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed probes before an alert. By default 2.
                      type: integer
                    notifyagainevery:
                      description: Failed probes between reminders. By default there are none.
                      type: integer
                    notifywhenbackup:
                      description: Announces recovery. By default false.
                      type: boolean
                    responsetime_threshold:
                      description: Milliseconds after which a probe has failed. By default 30000.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    probe_filters:
                      description: Where to probe from, separated by commas, such as region:EU. Or NA,
                        APAC, LATAM.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                    nameserver:
                      description: The server to ask. Required.
                      type: string
                    expectedip:
                      description: The address that it must answer with. Required.
                      type: string
                smtp:
                  description: Greets an SMTP server.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    hostname:
                      description: The name or address to probe, without a scheme. Or use ingressRef.
                      type: string
                    ingressRef:
                      description: An Ingress in this namespace whose host is probed. The check follows
                        it.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          description: The Ingress's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        rule:
                          description: Which rule's host, from 0. By default the first that is no wildcard.
                          type: integer
                          minimum: 0
                    resolution:
                      description: Minutes between probes. Required.
                      type: integer
                      enum:
                        - 1
                        - 5
                        - 15
                        - 30
                        - 60
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    ipv6:
                      description: Probes over IPv6. An address as hostname decides this itself.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed probes before an alert. By default 2.
                      type: integer
                    notifyagainevery:
                      description: Failed probes between reminders. By default there are none.
                      type: integer
                    notifywhenbackup:
                      description: Announces recovery. By default false.
                      type: boolean
                    responsetime_threshold:
                      description: Milliseconds after which a probe has failed. By default 30000.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    probe_filters:
                      description: Where to probe from, separated by commas, such as region:EU. Or NA,
                        APAC, LATAM.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                    port:
                      description: By default 25, or 465 with encryption.
                      type: integer
                    encryption:
                      description: Connects with TLS. By default false.
                      type: boolean
                    username:
                      description: The probe's login.
                      type: string
                    password:
                      description: The probe's password, in clear text. Prefer passwordSecretRef.
                      type: string
                    passwordSecretRef:
                      description: A Secret in this namespace that holds the probe's password.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          description: The Secret's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        key:
                          description: The key in its data.
                          type: string
                          minLength: 1
                          maxLength: 253
                    stringtoexpect:
                      description: Text that the reply must hold.
                      type: string
                pop3:
                  description: Greets a POP3 server.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    hostname:
                      description: The name or address to probe, without a scheme. Or use ingressRef.
                      type: string
                    ingressRef:
                      description: An Ingress in this namespace whose host is probed. The check follows
                        it.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          description: The Ingress's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        rule:
                          description: Which rule's host, from 0. By default the first that is no wildcard.
                          type: integer
                          minimum: 0
                    resolution:
                      description: Minutes between probes. Required.
                      type: integer
                      enum:
                        - 1
                        - 5
                        - 15
                        - 30
                        - 60
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    ipv6:
                      description: Probes over IPv6. An address as hostname decides this itself.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed probes before an alert. By default 2.
                      type: integer
                    notifyagainevery:
                      description: Failed probes between reminders. By default there are none.
                      type: integer
                    notifywhenbackup:
                      description: Announces recovery. By default false.
                      type: boolean
                    responsetime_threshold:
                      description: Milliseconds after which a probe has failed. By default 30000.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    probe_filters:
                      description: Where to probe from, separated by commas, such as region:EU. Or NA,
                        APAC, LATAM.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                    port:
                      description: By default 110.
                      type: integer
                    stringtoexpect:
                      description: Text that the reply must hold.
                      type: string
                imap:
                  description: Greets an IMAP server.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    hostname:
                      description: The name or address to probe, without a scheme. Or use ingressRef.
                      type: string
                    ingressRef:
                      description: An Ingress in this namespace whose host is probed. The check follows
                        it.
                      type: object
                      required:
                        - name
                      properties:
                        name:
                          description: The Ingress's name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        rule:
                          description: Which rule's host, from 0. By default the first that is no wildcard.
                          type: integer
                          minimum: 0
                    resolution:
                      description: Minutes between probes. Required.
                      type: integer
                      enum:
                        - 1
                        - 5
                        - 15
                        - 30
                        - 60
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    ipv6:
                      description: Probes over IPv6. An address as hostname decides this itself.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed probes before an alert. By default 2.
                      type: integer
                    notifyagainevery:
                      description: Failed probes between reminders. By default there are none.
                      type: integer
                    notifywhenbackup:
                      description: Announces recovery. By default false.
                      type: boolean
                    responsetime_threshold:
                      description: Milliseconds after which a probe has failed. By default 30000.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    probe_filters:
                      description: Where to probe from, separated by commas, such as region:EU. Or NA,
                        APAC, LATAM.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                    port:
                      description: By default 143.
                      type: integer
                    stringtoexpect:
                      description: Text that the reply must hold.
                      type: string
                transaction:
                  description: Runs steps in a browser.
                  type: object
                  properties:
                    name:
                      description: The check's name in Pingdom. Required.
                      type: string
                    steps:
                      description: What the browser does, in order, with exactly one go_to. Required.
                      type: array
                      maxItems: 200
                      items:
                        type: object
                        required:
                          - fn
                        properties:
                          fn:
                            description: The step's function, such as go_to, fill, click or exists.
                            type: string
                          args:
                            description: The function's arguments, such as url, or input and value. Put
                              numbers in quotes.
                            type: object
                            additionalProperties:
                              type: string
                          argSecretRefs:
                            description: More arguments, by name, whose values are in Secrets.
                            type: object
                            additionalProperties:
                              description: A Secret in this namespace that holds the value.
                              type: object
                              required:
                                - name
                                - key
                              properties:
                                name:
                                  description: The Secret's name.
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                key:
                                  description: The key in its data.
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                    interval:
                      description: Minutes between runs. By default 10.
                      type: integer
                      enum:
                        - 5
                        - 10
                        - 20
                        - 60
                        - 720
                        - 1440
                    region:
                      description: Where the browser runs. By default us-east.
                      type: string
                      enum:
                        - us-east
                        - us-west
                        - eu
                        - au
                    severity_level:
                      description: How important the alerts are. By default high.
                      type: string
                      enum:
                        - low
                        - high
                    paused:
                      description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
                      type: boolean
                    sendnotificationwhendown:
                      description: Failed runs before an alert. By default 1.
                      type: integer
                    custom_message:
                      description: Text to add to alerts.
                      type: string
                    tags:
                      description: Tags, separated by commas. None may start with watchbill-.
                      type: string
                    userids:
                      description: Contacts to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    teamids:
                      description: Teams to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    integrationids:
                      description: Integrations to alert, by id.
                      type: array
                      items:
                        type: integer
                        format: int64
                    contacts:
                      description: More contacts to alert, by name.
                      type: array
                      items:
                        type: string
                    teams:
                      description: More teams to alert, by name.
                      type: array
                      items:
                        type: string
                suspend:
                  description: Stops writes and timers, but not deletion. The annotation watchbill.dev/suspend
                    does the same, and is not reverted by a GitOps tool.
                  type: boolean
                deletionPolicy:
                  description: Whether what this resource made goes with it (Delete, the default) or stays
                    (Orphan).
                  type: string
                  enum:
                    - Delete
                    - Orphan
                adopt:
                  description: Take over wanted objects that already exist, if they have no controller
                    or their controller has gone.
                  type: boolean
                serviceAccountName:
                  description: A service account in this namespace, whose rights are used for everything
                    but this resource's own status, finalizer and Events.
                  type: string
                  maxLength: 253
                  pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$
            status:
              type: object
              description: The check as Pingdom last showed it.
              properties:
                ID:
                  description: Pingdom's id for the check.
                  type: integer
                  format: int64
                state:
                  description: One of up, down, unconfirmed_down, unknown and paused.
                  type: string
                type:
                  description: The check's type.
                  type: string
                hostname:
                  description: The host that is probed.
                  type: string
                ownerTag:
                  description: The tag that marks the check as this resource's.
                  type: string
                signature:
                  description: Proves that the operator stored this ID, so that an owner tag which was
                    removed can be put back.
                  type: string
                maintenance:
                  description: The windows of spec.maintenance, and that of a pause.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - state
                    properties:
                      name:
                        description: The window's name.
                        type: string
                      state:
                        description: One of Scheduled, Active and Ended.
                        type: string
                      from:
                        description: When the current or next occurrence starts.
                        type: string
                        format: date-time
                      to:
                        description: When it ends.
                        type: string
                        format: date-time
                      IDs:
                        description: Pingdom's ids for the window.
                        type: array
                        items:
                          type: integer
                          format: int64
                maintenanceRequestedAt:
                  description: When a request to create a window was sent or went unanswered, while its
                    result is unknown.
                  type: string
                  format: date-time
                duplicateIDs:
                  description: Other checks that have the owner tag.
                  type: array
                  items:
                    type: integer
                    format: int64
                adoptedCheckID:
                  description: The last spec.adoptCheckID that was acted on.
                  type: integer
                  format: int64
                recipients:
                  description: The ids that the names in contacts and teams stand for.
                  type: object
                  additionalProperties:
                    type: object
                    additionalProperties:
                      type: integer
                      format: int64
                optionalFields:
                  description: Settings that are left to Pingdom unless the spec names them, and that
                    it does. Dropping one resets it.
                  type: array
                  items:
                    type: string
                createRequestedAt:
                  description: When a request to create the check was sent or went unanswered, while its
                    result is unknown.
                  type: string
                  format: date-time
                orphaned:
                  description: Set once a deletion has been found to keep the check.
                  type: boolean
                guardedSecret:
                  description: The token's Secret, which has a finalizer for this resource's sake.
                  type: string
                observedGeneration:
                  description: The generation of the spec that the last run read.
                  type: integer
                  format: int64
                  default: -1
                outcome:
                  description: How the last run ended. One of ok, waiting, retry, terminal, suspended
                    and observing.
                  type: string
                conditions:
                  description: Ready says whether the resource has reached its spec, and if not, why.
                    While it is not, Reconciling says that the operator is waiting or retrying, and Stalled
                    that waiting cannot help.
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        description: What the condition is about.
                        type: string
                        maxLength: 316
                      status:
                        description: Whether it holds.
                        type: string
                        enum:
                          - 'True'
                          - 'False'
                          - Unknown
                      reason:
                        description: One word for the cause.
                        type: string
                        maxLength: 1024
                      message:
                        description: The cause in full.
                        type: string
                        maxLength: 32768
                      lastTransitionTime:
                        description: When the status last changed.
                        type: string
                        format: date-time
                      observedGeneration:
                        description: The generation that it describes.
                        type: integer
                        format: int64
                observed:
                  description: What the last run looked at. The resource runs again when any of it changes.
                  type: array
                  items:
                    type: object
                    required:
                      - apiVersion
                      - kind
                      - version
                    properties:
                      apiVersion:
                        description: The API version of the object or group.
                        type: string
                      kind:
                        description: Its kind.
                        type: string
                      namespace:
                        description: Its namespace, if it has one.
                        type: string
                      name:
                        description: The object's name. A group has none.
                        type: string
                      selector:
                        description: The label selector that chooses a group's members.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      namespaces:
                        description: The only namespaces in which a group has members.
                        type: array
                        items:
                          type: string
                      fields:
                        description: The only fields that were used, each as a path of keys. A change
                          to any other starts no run.
                        type: array
                        items:
                          type: array
                          items:
                            type: string
                      digest:
                        description: A digest of those fields' values. A Secret has none.
                        type: string
                      controller:
                        description: The UID of the controller that a group's members have.
                        type: string
                      version:
                        description: The version that was seen, or absent, or not-served.
                        type: string
                      output:
                        description: Set for an object that the resource writes.
                        type: boolean
                      manifest:
                        description: Read only from a status that release 0.2 or earlier wrote.
                        type: string
                ledger:
                  description: The operator's record of each object that the resource has made, as JSON
                    in gzip and base64.
                  type: string
                inventory:
                  description: The names of the ledger's objects. Each is stored before the first write
                    to it.
                  type: array
                  items:
                    type: object
                    required:
                      - apiVersion
                      - kind
                    properties:
                      apiVersion:
                        description: The objects' API version.
                        type: string
                      kind:
                        description: Their kind.
                        type: string
                      namespace:
                        description: Their namespace, if they have one.
                        type: string
                      names:
                        description: Their names. Without any, all objects of the kind there are searched.
                        type: array
                        items:
                          type: string
                repairCount:
                  description: How many changes by others the resource has undone.
                  type: integer
                repairs:
                  description: Read only from a status that release 0.2 or earlier wrote, and moved to
                    the ledger.
                  type: array
                  items:
                    type: object
                    required:
                      - object
                      - manifest
                      - count
                      - lastAt
                    properties:
                      object:
                        description: The object.
                        type: string
                      manifest:
                        description: A digest of the manifest that was restored.
                        type: string
                      count:
                        description: The repairs in a row.
                        type: integer
                      lastAt:
                        description: When the last was made.
                        type: string
                        format: date-time
                jobs:
                  description: Up to 100 of the ledger's finished Jobs that have a TTL. None is run again
                    for the same manifest.
                  type: array
                  items:
                    type: object
                    required:
                      - namespace
                      - name
                      - uid
                      - manifest
                      - outcome
                      - reason
                      - message
                    properties:
                      namespace:
                        description: The Job's namespace.
                        type: string
                      name:
                        description: Its name.
                        type: string
                      uid:
                        description: Its UID.
                        type: string
                      manifest:
                        description: A digest of the manifest that ran.
                        type: string
                      outcome:
                        description: The condition that it ended with.
                        type: string
                        enum:
                          - Complete
                          - Failed
                      reason:
                        description: That condition's reason.
                        type: string
                      message:
                        description: That condition's message.
                        type: string
                recreating:
                  description: Read only from a status that release 0.2 wrote, and moved to the ledger.
                  type: array
                  items:
                    type: object
                    required:
                      - object
                      - replicas
                    properties:
                      object:
                        description: The workload.
                        type: string
                      replicas:
                        description: The replica count that it gets back.
                        type: integer
                recheckAt:
                  description: When the resource is to run again, even if nothing changes.
                  type: string
                  format: date-time
                recheckEvery:
                  description: How often the resource is to run, as a duration.
                  type: string
                lastHandledReconcileAt:
                  description: The last value of the annotation watchbill.dev/reconcile-at that a run
                    has answered.
                  type: string
                lastHandledWake:
                  description: The last value of the annotation watchbill.dev/wake that a run has answered.
                  type: string
                fingerprint:
                  description: Stands for the version and settings of the operator that made the last
                    run.
                  type: string
              default:
                observedGeneration: -1
