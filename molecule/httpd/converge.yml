---
- name: Run stand-in clones
  hosts: app
  gather_facts: false
  vars:
    standins: "{{ playbook_dir }}/../../tests/standins"
  tasks:
    - name: Install them
      ansible.builtin.import_tasks: ../../tests/standins/clone/install.yml

- name: Install the balancers
  hosts: lb1:web1
  gather_subset: [min]
  roles:
    - role: tiertune.stack.httpd
      httpd_settings: {MaxRequestWorkers: 100, KeepAliveTimeout: 7, SSLSessionTickets: "Off"}

- name: Install httpd as an owner would
  hosts: stock1
  gather_subset: [min]
  tasks:
    - name: Install the package
      ansible.builtin.include_role:
        name: tiertune.stack._common
        tasks_from: packages
      vars:
        _common_packages: [apache2]

    - name: Start it
      ansible.builtin.systemd_service:
        name: apache2
        state: started
