---
- name: Set the hosts up as their owner did
  hosts: all
  gather_subset: [min]
  strategy: ansible.builtin.free
  tasks:
    - name: Install stock packages
      ansible.builtin.include_role:
        name: tiertune.stack._common
        tasks_from: packages
      vars:
        _common_packages: "{{ ['apache2', 'postgresql'] + (['default-jre-headless', 'unzip'] if 'app' in group_names else []) }}"

    - name: Unpack Liberty where tiertune would not
      when: "'app' in group_names"
      block:
        - name: Make its folder
          ansible.builtin.file:
            path: /srv/was
            state: directory
            mode: "0755"

        - name: Unpack it
          ansible.builtin.include_role:
            name: tiertune.stack.liberty
            tasks_from: runtime
          vars:
            liberty_home: /srv/was/wlp

    - name: Make the owner's edits, and start the servers
      ansible.builtin.script:
        cmd: "{{ item }}.sh"
        creates: /root/{{ item }}.done
      loop: [owner, "{{ inventory_hostname.rstrip('1') }}"]
