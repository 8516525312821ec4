---
# A real kernel, for the settings that containers share with their machine.
scenario:
  name: vm
ansible:
  playbooks:
    create: create.yml
    destroy: destroy.yml
