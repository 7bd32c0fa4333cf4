---
# A resource acts with the rights of a service account, or of the operator. So only someone who has those rights may
# write its spec. An authorizer check costs 350,000 of the 1,000,000 that an expression may use and the 10,000,000 that
# a request may. That allows two checks in an expression, and 28 in all.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: authors.watchbill-system.watchbill.dev
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [package-operator.run], resources: [clusterobjecttemplates], apiVersions: ["*"], operations: [CREATE, UPDATE]}
      - {apiGroups: [package-operator.run], resources: [objecttemplates], apiVersions: ["*"], operations: [CREATE, UPDATE]}
      - {apiGroups: [watchbill.dev], resources: [clusterbundles], apiVersions: ["*"], operations: [CREATE, UPDATE]}
      - {apiGroups: [watchbill.dev], resources: [clusterobjecttemplates], apiVersions: ["*"], operations: [CREATE, UPDATE]}
      - {apiGroups: [watchbill.dev], resources: [objecttemplates], apiVersions: ["*"], operations: [CREATE, UPDATE]}
      - {apiGroups: [pingdom.k8s], resources: [checks], apiVersions: ["*"], operations: [CREATE, UPDATE]}
      - {apiGroups: [smith.atlassian.com], resources: [bundles], apiVersions: ["*"], operations: [CREATE, UPDATE]}
      - {apiGroups: [spinnaker.io], resources: [spinnakeraccounts], apiVersions: ["*"], operations: [CREATE, UPDATE]}
      - {apiGroups: [spinnaker.io], resources: [spinnakerservices], apiVersions: ["*"], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: spec-changes
      expression: oldObject == null || object.?spec.orValue({}) != oldObject.?spec.orValue({})
  variables:
    # WATCHBILL_DEFAULT_SERVICE_ACCOUNT. `watchbill install` and the chart fill it in.
    - name: defaultAccount
      expression: '""'
    - name: home
      expression: request.?namespace.orValue('')
    # The account's namespace. Empty, which means all, for a cluster-scoped resource that has no account.
    - name: ns
      expression: "variables.home != '' ? variables.home : string(object.?spec.?serviceAccount.?namespace.orValue(''))"
    - name: named
      expression: >-
        string(variables.home != '' ? object.?spec.?serviceAccountName.orValue('') : object.?spec.?serviceAccount.?name.orValue(''))
    - name: field
      expression: "variables.home != '' ? 'spec.serviceAccountName' : 'spec.serviceAccount'"
    # Empty for a resource that runs as the operator.
    - name: account
      expression: "variables.ns == '' ? '' : variables.named != '' ? variables.named : variables.defaultAccount"

    # A nested resource is written by the account that it inherits.
    - name: isAccount
      expression: request.userInfo.username == 'system:serviceaccount:' + variables.ns + ':' + variables.account
    - name: actsAsAccount
      expression: >-
        authorizer.group('').resource('serviceaccounts').namespace(variables.ns).name(variables.account).check('impersonate').allowed() ||
        authorizer.group('').resource('serviceaccounts').subresource('token').namespace(variables.ns).name(variables.account).check('create').allowed()
    - name: runsPods
      expression: >-
        authorizer.group('').resource('pods').namespace(variables.ns).check('create').allowed() ||
        authorizer.group('apps').resource('deployments').namespace(variables.ns).check('create').allowed()

    # A SpinnakerAccount's Secrets are also read as the SpinnakerService that includes it, whichever account it names.
    - name: isIncluded
      expression: request.resource.group == 'spinnaker.io' && request.resource.resource == 'spinnakeraccounts'

    # The rest stand for the ClusterRole watchbill-workloads.
    - name: onlyReads
      expression: request.resource.group == 'pingdom.k8s' || variables.isIncluded
    - name: reads
      expression: >-
        authorizer.group('').resource('secrets').namespace(variables.ns).check('get').allowed() &&
        authorizer.group('').resource('configmaps').namespace(variables.ns).check('get').allowed()
    - name: makesSecrets
      expression: >-
        ['list', 'create'].all(verb, authorizer.group('').resource('secrets').namespace(variables.ns).check(verb).allowed())
    - name: changesSecrets
      expression: >-
        ['patch', 'delete'].all(verb, authorizer.group('').resource('secrets').namespace(variables.ns).check(verb).allowed())
    - name: changesDeployments
      expression: >-
        ['patch', 'delete'].all(verb, authorizer.group('apps').resource('deployments').namespace(variables.ns).check(verb).allowed())
    - name: makesData
      expression: >-
        ['configmaps', 'persistentvolumeclaims'].all(kind, authorizer.group('').resource(kind).namespace(variables.ns).check('create').allowed())
    - name: makesServices
      expression: >-
        ['services', 'serviceaccounts'].all(kind, authorizer.group('').resource(kind).namespace(variables.ns).check('create').allowed())
    - name: makesWorkloads
      expression: >-
        ['deployments', 'statefulsets'].all(kind, authorizer.group('apps').resource(kind).namespace(variables.ns).check('create').allowed())
    - name: makesDaemonSets
      expression: authorizer.group('apps').resource('daemonsets').namespace(variables.ns).check('create').allowed()
    - name: makesJobs
      expression: >-
        ['jobs', 'cronjobs'].all(kind, authorizer.group('batch').resource(kind).namespace(variables.ns).check('create').allowed())
    - name: makesNetworking
      expression: >-
        ['ingresses', 'networkpolicies'].all(kind, authorizer.group('networking.k8s.io').resource(kind).namespace(variables.ns).check('create').allowed())
    - name: makesScaling
      expression: >-
        authorizer.group('autoscaling').resource('horizontalpodautoscalers').namespace(variables.ns).check('create').allowed() &&
        authorizer.group('policy').resource('poddisruptionbudgets').namespace(variables.ns).check('create').allowed()
  validations:
    - expression: variables.account == '' || variables.isAccount || variables.actsAsAccount || variables.runsPods
      reason: Forbidden
      messageExpression: >-
        'it would run as the service account ' + variables.account + ', which you may not use: name another in ' +
        variables.field + ', or ask for the verb impersonate on that account'
    - expression: "!variables.isIncluded || variables.reads"
      reason: Forbidden
      message: through Spinnaker it could read Secrets or ConfigMaps that you may not, so ask for the verb get on both
    - expression: variables.account != '' || variables.reads
      reason: Forbidden
      messageExpression: >-
        'it would run as the operator, and could read Secrets or ConfigMaps that you may not: set ' + variables.field +
        ' to an account that you may use, or ask for the ClusterRole edit'
    - expression: >-
        variables.account != '' || variables.onlyReads || (
        variables.makesSecrets && variables.changesSecrets && variables.changesDeployments && variables.makesData &&
        variables.makesServices && variables.makesWorkloads && variables.makesDaemonSets && variables.makesJobs &&
        variables.makesNetworking && variables.makesScaling)
      reason: Forbidden
      messageExpression: >-
        'it would run as the operator, and could make objects that you may not: set ' + variables.field +
        ' to an account that you may use, or ask for the ClusterRole edit'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: authors.watchbill-system.watchbill.dev
spec:
  policyName: authors.watchbill-system.watchbill.dev
  validationActions: [Deny]
