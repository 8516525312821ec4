---
- name: Require the media, and consent to IBM's licence
  ansible.builtin.assert:
    that: [db2_media | length > 0, db2_accept_licence | bool]
    fail_msg: >-
      There is no instance {{ db2_instance }} to adopt and no Db2 in {{ db2_path }}. To install it, set
      {{ _db2_prefix | default('db2') }}_media to IBM's .tar.gz, read the licence in it (db2/license), and set
      {{ _db2_prefix | default('db2') }}_accept_licence to true.
    quiet: true

- name: Verify the media
  ansible.builtin.stat:
    path: "{{ db2_media }}"
    follow: true
    get_checksum: "{{ db2_media_sha256 | length > 0 }}"
    checksum_algorithm: sha256
  delegate_to: "{{ inventory_hostname if db2_media_on_host | bool else 'localhost' }}"
  become: "{{ db2_media_on_host | bool }}"
  register: _db2_media
  failed_when: not _db2_media.stat.exists or _db2_media.stat.checksum | default('') != db2_media_sha256 | lower

- name: Install what Db2 needs
  ansible.builtin.include_role:
    name: tiertune.stack._common
    tasks_from: packages
  vars:
    _common_packages: "{{ _db2_packages[ansible_facts.os_family] if db2_packages is none else db2_packages }}"

- name: Install from the media
  when: not ansible_check_mode
  block:
    - name: Make room for the media
      ansible.builtin.tempfile:
        state: directory
        path: /var/tmp
        prefix: db2-media.
      register: _db2_unpacked

    - name: Unpack the media
      ansible.builtin.unarchive:
        src: "{{ db2_media }}"
        remote_src: "{{ db2_media_on_host }}"
        dest: "{{ _db2_unpacked.path }}"
        extra_opts: [--strip-components=1, --no-same-owner]

    - name: Run the installer silently
      ansible.builtin.command:
        argv: "{{ [_db2_unpacked.path ~ '/db2_install', '-b', db2_path, '-p', db2_product, '-n', '-y'] + db2_install_arguments }}"
        creates: "{{ db2_path }}/instance/db2icrt"

    - name: Add the licence key
      ansible.builtin.command:
        argv: ["{{ db2_path }}/adm/db2licm", -a, "{{ db2_licence_file }}"]
      changed_when: true
      when: db2_licence_file | length > 0
  always:
    - name: Remove the unpacked media
      ansible.builtin.file:
        path: "{{ _db2_unpacked.path }}"
        state: absent
      when: _db2_unpacked.path is defined
