---
pingdom_check_base_url: "{{ lookup('ansible.builtin.env', 'PINGDOM_BASE_URL') }}"
pingdom_check_allowed_base_urls: "{{ lookup('ansible.builtin.env', 'WATCHBILL_PINGDOM_ALLOWED_BASE_URLS').split(',') }}"
pingdom_check_allow_adoption: "{{ lookup('ansible.builtin.env', 'WATCHBILL_PINGDOM_ALLOW_ADOPTION') or false }}"
pingdom_check_cluster_id: "{{ lookup('ansible.builtin.env', 'WATCHBILL_CLUSTER_ID') }}"
pingdom_check_timeout: "{{ lookup('ansible.builtin.env', 'WATCHBILL_PINGDOM_TIMEOUT') or '15s' }}"
pingdom_check_drift_period: "{{ lookup('ansible.builtin.env', 'WATCHBILL_PINGDOM_DRIFT_PERIOD') or '5m' }}"
pingdom_check_drift_share: "{{ lookup('ansible.builtin.env', 'WATCHBILL_PINGDOM_DRIFT_SHARE') or '10' }}"
pingdom_check_deletion_grace: "{{ lookup('ansible.builtin.env', 'WATCHBILL_PINGDOM_DELETION_GRACE') or '5m' }}"
