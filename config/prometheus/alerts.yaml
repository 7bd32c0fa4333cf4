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
          # A fleet's members have an alert each, so that one that stays broken hides no other failure.
          expr: >-
            max by (kind, namespace, name) (watchbill_resource_ready) == 0
            unless on (kind, namespace, name) watchbill_fleet_member_unready
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.name }} has not been ready for 30 minutes."
            description: Its Ready condition says why. `kubectl get watchbill --all-namespaces` shows it.
        - alert: WatchbillFleetMemberNotReady
          expr: max by (kind, namespace, name, member) (watchbill_fleet_member_unready)
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: "Member {{ $labels.member }} of {{ $labels.kind }} {{ $labels.name }} has not been ready for 30 minutes."
            description: The template's status.members.unready says why. `watchbill tree` shows it.
        - alert: WatchbillFleetFailuresRising
          # Status lists 20 members, so past that only the count shows the next failure.
          expr: >-
            max by (kind, namespace, name) (watchbill_fleet_members{state="failed"}) > 20
            and max by (kind, namespace, name) (watchbill_fleet_members{state="failed"})
            > min by (kind, namespace, name) (min_over_time(watchbill_fleet_members{state="failed"}[1h]))
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value }} members of {{ $labels.kind }} {{ $labels.name }} have failed, which is more than before."
            description: So many failures often have one cause. `watchbill tree` shows the first 20.
        - alert: WatchbillResourceSuspended
          # Looking back ten minutes keeps the day running through a restart of the operator.
          expr: max by (kind, namespace, name) (last_over_time(watchbill_resource_suspended[10m]))
          for: 24h
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.name }} has been suspended for a day."
            description: Its edits and its sources have no effect. `watchbill resume` ends that.
        - alert: WatchbillResourceObserveOnly
          expr: max by (kind, namespace, name) (last_over_time(watchbill_resource_observe_only[10m]))
          for: 24h
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.name }} has been in observe-only mode for a day."
            description: Nothing is changed for it. Its ObserveOnly condition says what would be.
        - alert: WatchbillDeletionHeld
          expr: max by (kind, namespace, name) (watchbill_resource_held == 1 or watchbill_resource_deleting)
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: "A deletion by {{ $labels.kind }} {{ $labels.name }} has waited for an hour."
            description: Its Held or Ready condition names the object. `watchbill get` shows it.
        - alert: WatchbillRepeatedRepairs
          expr: max by (kind, namespace, name) (increase(watchbill_resource_repairs_total[1h])) >= 5
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.name }} has undone five or more changes by others in an hour."
            description: "`watchbill events` names the objects, the fields and the field manager."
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
