---
- name: Exercise what a module can do, and the actions that call several
  hosts: localhost
  tasks:
    - name: Make a directory
      ansible.builtin.file:
        path: "{{ inventory_dir | dirname }}/out"
        state: "{{ item }}"
        mode: "0700"
      loop: [absent, directory]
      changed_when: false
      no_log: true

    - name: Render a file, twice
      ansible.builtin.template:
        src: letter.j2
        dest: "{{ inventory_dir | dirname }}/out/letter"
        mode: "0600"
      loop: [1, 2]

    - name: Read it back
      ansible.builtin.debug:
        msg: "{{ lookup('ansible.builtin.file', inventory_dir ~ '/../out/letter') }}"

    - name: Change a variable within a template, which no later use of it sees
      ansible.builtin.debug:
        msg:
          - "{{ lookup('ansible.builtin.template', 'stowaway.j2') }}"
          - "{{ crew }}"
      vars:
        crew:
          names: [cook, "{{ subject }}", null, 1.5, true]

    - name: Warn, hide an option and see the environment
      moody:
        mood: wary
        password: swordfish
      environment:
        GREETING: ahoy

    - name: Have no environment left over, and check only
      moody:
      check_mode: true

    - name: Hide a result
      moody:
        mood: hidden treasure
      no_log: true

    - name: Go wrong in several ways
      ignore_errors: true # noqa: ignore-errors
      block:
        - name: Crash
          moody:
            mood: crash

        - name: Give an option that does not exist
          moody: # noqa: args[module]
            colour: red

        - name: Exit with a status
          ansible.builtin.command: sh -c 'echo out; echo err >&2; exit 3'
          changed_when: false

        - name: Use a variable that does not exist
          ansible.builtin.debug:
            msg: "{{ nonesuch }}"

    - name: Use module_utils that only packing can find
      ansible.builtin.include_role:
        name: ../roles/helped # noqa: role-name[path]

    - name: Run elsewhere
      ansible.builtin.ping:
      delegate_to: 127.0.0.1

    - name: Hand statistics to the runtime
      ansible.builtin.set_stats:
        data:
          cargo: rum
