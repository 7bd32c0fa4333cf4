---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: watchbill
spec:
  groups:
    - name: watchbill
      rules:
        - alert: WatchbillResourceNotReady
          expr: max by (kind, namespace, name) (watchbill_resource_ready) == 0
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.name }} has not been ready for 30 minutes."
            description: Its Ready condition says why. `kubectl get watchbill --all-namespaces` shows it.
        - alert: WatchbillQueueStuck
          # Until a reconcile has finished, the second series does not exist, hence `unless`.
          expr: >-
            sum by (namespace, pod, name) (workqueue_depth{job="watchbill-metrics"}) > 0
            unless
            sum by (namespace, pod, name) (increase(workqueue_work_duration_seconds_count{job="watchbill-metrics"}[10m])) > 0
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: "{{ $labels.name }} in {{ $labels.pod }} has work waiting and finishes none."
            description: Every worker is held up. Read the pod's log, and see whether it is short of CPU or memory.
        - alert: WatchbillNoLeader
          # Looking back an hour finds a shard whose pods have all gone, and their series with them.
          expr: >-
            (group by (namespace, name) (last_over_time(leader_election_master_status{job="watchbill-metrics"}[1h]))
            unless on (namespace, name) leader_election_master_status{job="watchbill-metrics"} == 1)
            or absent_over_time(leader_election_master_status{job="watchbill-metrics"}[1h])
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "No Watchbill pod holds the Lease {{ $labels.name }}."
            description: Workloads keep running, but nothing is reconciled. See whether the pods run and may update the Lease.
    - name: watchbill-pingdom
      rules:
        - alert: WatchbillPingdomCheckDown
          # Pingdom has already confirmed the outage from a second probe, so the rule waits only briefly.
          expr: max by (namespace, name) (watchbill_pingdom_check_up) == 0
          for: 1m
          labels:
            severity: critical
          annotations:
            summary: "Pingdom finds the site of Checks {{ $labels.namespace }}/{{ $labels.name }} down."
            description: The resource's Up condition names the check and its host. `watchbill get checks -A` shows it.
