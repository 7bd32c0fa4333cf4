---
# Gauges that `watchbill run` and `watchbill watch` export for each resource, from a condition in its status.
- name: watchbill_pingdom_check_up
  description: 1 if Pingdom finds the check's site up, and 0 if down. Absent while it is paused or unknown.
  condition: Up
