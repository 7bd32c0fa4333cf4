---
group: pingdom.k8s
version: v1alpha1
scope: Namespaced
names: {kind: Checks, listKind: ChecksList, plural: checks, singular: check}
role: pingdom_check
finalizer: cleanup.pingdom
description: One Pingdom check. Deleting the resource deletes the check and its history, unless it is orphaned.
columns:
  - {name: ID, type: integer, jsonPath: .status.ID}
  - {name: Type, type: string, jsonPath: .status.type, priority: 1}
  - {name: Host, type: string, jsonPath: .status.hostname}
  - {name: State, type: string, jsonPath: .status.state}
spec:
  description: >-
    The account, and the check under exactly one of http, httpcustom, tcp, udp, ping, dns, smtp, pop3, imap and
    transaction.
  properties:
    tokenSecretRef: &secret
      description: A Secret in this namespace that holds an API 3.1 token. Without it, the operator's token is used.
      type: object
      required: [name, key]
      properties:
        name: {description: The Secret's name., type: string, minLength: 1, maxLength: 253}
        key: {description: The key in its data., type: string, minLength: 1, maxLength: 253}
    base-url:
      description: Another API root, if the administrator has allowed it. Pingdom's own stands for the operator's.
      type: string
    adoptCheckID:
      description: >-
        An existing check to take over in place of creating one. With the operator's token, the administrator has to
        allow it.
      type: integer
      format: int64
      minimum: 1
    maintenance:
      description: Times at which the check sends no alerts. A window that is over is ignored.
      type: array
      maxItems: 50
      items:
        type: object
        required: [name, from, to]
        properties:
          name: {description: Identifies the window within this resource., type: string, minLength: 1, maxLength: 63}
          from: &time
            description: When the window, or its first occurrence, starts, such as 2030-01-31T22:00:00Z.
            type: string
            format: date-time
          to: {<<: *time, description: "When the window, or its first occurrence, ends."}
          recurrence:
            description: How the window repeats.
            type: object
            required: [type, until]
            properties:
              type: {description: The unit of every., type: string, enum: [day, week, month]}
              every:
                description: The days, weeks or months from one occurrence to the next. By default 1.
                type: integer
                minimum: 1
                maximum: 365
              until: {<<: *time, description: The time by which the last occurrence has ended.}
    name: {description: Ignored. A check is named by the name inside its type., type: string}
    user: {description: Ignored. It is the login of API 2.1; use tokenSecretRef., type: string}
    password: {description: Ignored. It is the password of API 2.1; use tokenSecretRef., type: string}
    key: {description: Ignored. It is the application key of API 2.1; use tokenSecretRef., type: string}
    ping:
      description: Sends ICMP echo requests.
      type: object
      properties: &common
        name: &name {description: The check's name in Pingdom. Required., type: string}
        hostname: {description: "The name or address to probe, without a scheme. Or use ingressRef.", type: string}
        ingressRef:
          description: An Ingress in this namespace whose host is probed. The check follows it.
          type: object
          required: [name]
          properties:
            name: {description: The Ingress's name., type: string, minLength: 1, maxLength: 253}
            rule:
              description: Which rule's host, from 0. By default the first that is no wildcard.
              type: integer
              minimum: 0
        resolution: {description: Minutes between probes. Required., type: integer, enum: [1, 5, 15, 30, 60]}
        paused: &paused
          description: Stops probing. If omitted, a pause that is made in Pingdom is kept.
          type: boolean
        ipv6: {description: Probes over IPv6. An address as hostname decides this itself., type: boolean}
        sendnotificationwhendown: {description: Failed probes before an alert. By default 2., type: integer}
        notifyagainevery: {description: Failed probes between reminders. By default there are none., type: integer}
        notifywhenbackup: {description: Announces recovery. By default false., type: boolean}
        responsetime_threshold:
          description: Milliseconds after which a probe has failed. By default 30000.
          type: integer
        custom_message: &message {description: Text to add to alerts., type: string}
        tags: &tags {description: "Tags, separated by commas. None may start with watchbill-.", type: string}
        probe_filters:
          description: Where to probe from, separated by commas, such as region:EU. Or NA, APAC, LATAM.
          type: string
        userids: &ids
          description: Contacts to alert, by id.
          type: array
          items: {type: integer, format: int64}
        teamids: &teamids {<<: *ids, description: "Teams to alert, by id."}
        integrationids: &integrationids {<<: *ids, description: "Integrations to alert, by id."}
        contacts: &contacts {description: "More contacts to alert, by name.", type: array, items: {type: string}}
        teams: &teams {description: "More teams to alert, by name.", type: array, items: {type: string}}
    http:
      description: Requests a page over HTTP or HTTPS.
      type: object
      properties:
        <<: *common
        url: {description: "The path to request, with any query. By default /.", type: string}
        encryption: &encryption {description: Connects with TLS. By default false., type: boolean}
        port: &web_port {description: "By default 80, or 443 with encryption.", type: integer}
        verify_certificate: &verify {description: Counts a bad certificate as down., type: boolean}
        ssl_down_days_before: &expiry
          description: Days before its expiry from which a certificate counts as bad. It turns verify_certificate on.
          type: integer
        username: &username {description: The probe's login., type: string}
        password: &password {description: "The probe's password, in clear text. Prefer passwordSecretRef.", type: string}
        passwordSecretRef: &password_ref
          <<: *secret
          description: A Secret in this namespace that holds the probe's password.
        shouldcontain: {description: Text that the reply must hold. It excludes shouldnotcontain., type: string}
        shouldnotcontain: {description: Text that the reply must not hold., type: string}
        postdata: {description: A body to post., type: string}
        postdataSecretRef: {<<: *secret, description: A Secret in this namespace that holds the body to post.}
        requestheaders: {description: "Headers to send, by name.", type: object, additionalProperties: {type: string}}
        requestheaderSecretRefs:
          description: More headers, by name, whose values are in Secrets.
          type: object
          additionalProperties: {<<: *secret, description: A Secret in this namespace that holds the header's value.}
    httpcustom:
      description: Requests an XML document in which the service reports its own state.
      type: object
      properties:
        <<: *common
        url: {description: The document's path. Required., type: string}
        additionalurls: {description: More URLs to request., type: string}
        encryption: *encryption
        port: *web_port
        verify_certificate: *verify
        ssl_down_days_before: *expiry
    tcp:
      description: Opens a TCP connection.
      type: object
      properties:
        <<: *common
        port: &required_port {description: The port. Required., type: integer}
        stringtosend: {description: Text to send., type: string}
        stringtoexpect: &expect {description: Text that the reply must hold., type: string}
    udp:
      description: Sends a UDP datagram.
      type: object
      properties:
        <<: *common
        port: *required_port
        stringtosend: {description: Text to send. Required., type: string}
        stringtoexpect: {description: Text that the reply must hold. Required., type: string}
    dns:
      description: Resolves the hostname.
      type: object
      properties:
        <<: *common
        nameserver: {description: The server to ask. Required., type: string}
        expectedip: {description: The address that it must answer with. Required., type: string}
    smtp:
      description: Greets an SMTP server.
      type: object
      properties:
        <<: *common
        port: {description: "By default 25, or 465 with encryption.", type: integer}
        encryption: *encryption
        username: *username
        password: *password
        passwordSecretRef: *password_ref
        stringtoexpect: *expect
    pop3:
      description: Greets a POP3 server.
      type: object
      properties:
        <<: *common
        port: {description: By default 110., type: integer}
        stringtoexpect: *expect
    imap:
      description: Greets an IMAP server.
      type: object
      properties:
        <<: *common
        port: {description: By default 143., type: integer}
        stringtoexpect: *expect
    transaction:
      description: Runs steps in a browser.
      type: object
      properties:
        name: *name
        steps:
          description: What the browser does, in order, with exactly one go_to. Required.
          type: array
          maxItems: 200
          items:
            type: object
            required: [fn]
            properties:
              fn: {description: "The step's function, such as go_to, fill, click or exists.", type: string}
              args:
                description: The function's arguments, such as url, or input and value. Put numbers in quotes.
                type: object
                additionalProperties: {type: string}
              argSecretRefs:
                description: More arguments, by name, whose values are in Secrets.
                type: object
                additionalProperties: {<<: *secret, description: A Secret in this namespace that holds the value.}
        interval: {description: Minutes between runs. By default 10., type: integer, enum: [5, 10, 20, 60, 720, 1440]}
        region: {description: Where the browser runs. By default us-east., type: string, enum: [us-east, us-west, eu, au]}
        severity_level: {description: How important the alerts are. By default high., type: string, enum: [low, high]}
        paused: *paused
        sendnotificationwhendown: {description: Failed runs before an alert. By default 1., type: integer}
        custom_message: *message
        tags: *tags
        userids: *ids
        teamids: *teamids
        integrationids: *integrationids
        contacts: *contacts
        teams: *teams
status:
  description: The check as Pingdom last showed it.
  properties:
    ID: {description: Pingdom's id for the check., type: integer, format: int64}
    state: {description: "One of up, down, unconfirmed_down, unknown and paused.", type: string}
    type: {description: The check's type., type: string}
    hostname: {description: The host that is probed., type: string}
    ownerTag: {description: The tag that marks the check as this resource's., type: string}
    signature:
      description: Proves that the operator stored this ID, so that an owner tag which was removed can be put back.
      type: string
    maintenance:
      description: The windows of spec.maintenance, and that of a pause.
      type: array
      items:
        type: object
        required: [name, state]
        properties:
          name: {description: The window's name., type: string}
          state: {description: "One of Scheduled, Active and Ended.", type: string}
          from: {<<: *time, description: When the current or next occurrence starts.}
          to: {<<: *time, description: When it ends.}
          IDs: {<<: *ids, description: Pingdom's ids for the window.}
    maintenanceRequestedAt:
      <<: *time
      description: When a request to create a window was sent or went unanswered, while its result is unknown.
    duplicateIDs: {<<: *ids, description: Other checks that have the owner tag.}
    adoptedCheckID: {description: The last spec.adoptCheckID that was acted on., type: integer, format: int64}
    recipients:
      description: The ids that the names in contacts and teams stand for.
      type: object
      additionalProperties: {type: object, additionalProperties: {type: integer, format: int64}}
    optionalFields:
      description: Settings that are left to Pingdom unless the spec names them, and that it does. Dropping one resets it.
      type: array
      items: {type: string}
    createRequestedAt:
      description: When a request to create the check was sent or went unanswered, while its result is unknown.
      type: string
      format: date-time
    orphaned: {description: Set once a deletion has been found to keep the check., type: boolean}
    guardedSecret: {description: "The token's Secret, which has a finalizer for this resource's sake.", type: string}
