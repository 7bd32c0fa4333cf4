---
# Each play here ends by failing with what it saw, which is all that an executor hands back.
- name: Exercise loops, conditions, blocks and includes
  hosts: localhost
  vars:
    trace: []
  tasks:
    - name: Loop with a condition
      ansible.builtin.set_fact:
        trace: "{{ trace + ['item ' ~ item] }}"
      loop: "{{ numbers }}"
      when: item is odd

    - name: Recover from a failure
      block:
        - name: Fail
          ansible.builtin.fail:
            msg: inside the block
      rescue:
        - name: Note the rescue
          ansible.builtin.set_fact:
            trace: "{{ trace + ['rescued ' ~ ansible_failed_result.msg] }}"
      always:
        - name: Note the end of the block
          ansible.builtin.set_fact:
            trace: "{{ trace + ['always'] }}"

    - name: Ignore a failure
      ansible.builtin.assert:
        that: false
      register: ignored
      ignore_errors: true

    - name: Retry until a condition holds
      ansible.builtin.debug:
        msg: again
      register: retried
      until: retried.attempts | default(0) >= 2
      retries: 5
      delay: 0

    - name: Include tasks in a loop
      ansible.builtin.include_tasks: step.yml
      loop: [a, b]
      loop_control:
        loop_var: step

    - name: Run a module that takes the normal path
      ansible.builtin.command: printenv GREETING
      environment:
        GREETING: ahoy
      register: spawned
      changed_when: false

    - name: Report
      ansible.builtin.fail:
        msg: "{{ (trace + [ignored.failed, retried.attempts, spawned.stdout, text]) | join(', ') }}"
