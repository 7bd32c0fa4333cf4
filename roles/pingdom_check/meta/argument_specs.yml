---
argument_specs:
  main:
    short_description: Reconcile one Checks resource with Pingdom
    description:
      - Creates, corrects or deletes the resource's check and maintenance windows, and reports them in status.
      - The operator's token is no variable. It is read from E(PINGDOM_API_TOKEN_FILE) or E(PINGDOM_API_TOKEN).
    options:
      ansible_operator_meta:
        description: The resource's C(name) and C(namespace). Both operator runtimes set it.
        type: dict
        required: true
      pingdom_check_base_url:
        description: The API's root. By default E(PINGDOM_BASE_URL), else Pingdom's.
        type: str
      pingdom_check_allowed_base_urls:
        description: The roots that a resource may name. By default E(WATCHBILL_PINGDOM_ALLOWED_BASE_URLS).
        type: list
        elements: str
      pingdom_check_allow_adoption:
        description: Let resources adopt with the operator's token. By default E(WATCHBILL_PINGDOM_ALLOW_ADOPTION).
        type: bool
      pingdom_check_cluster_id:
        description: Part of each owner tag. By default E(WATCHBILL_CLUSTER_ID), else the UID of C(kube-system).
        type: str
      pingdom_check_timeout:
        description: How long to wait for Pingdom. By default E(WATCHBILL_PINGDOM_TIMEOUT), else 15s.
        type: str
      pingdom_check_drift_period:
        description: How often each check's state is read. By default E(WATCHBILL_PINGDOM_DRIFT_PERIOD), else 5m.
        type: str
      pingdom_check_drift_share:
        description: >-
          The percentage of the account's rate limit for reading settled checks in full. By default
          E(WATCHBILL_PINGDOM_DRIFT_SHARE), else 10.
        type: str
      pingdom_check_deletion_grace:
        description: >-
          How long a deletion waits for a token that went with its namespace. By default
          E(WATCHBILL_PINGDOM_DELETION_GRACE), else 5m.
        type: str
