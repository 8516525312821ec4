"""ansible-playbook, polling its workers less often. Ansible takes that setting from no environment variable."""

from __future__ import annotations

from ansible.cli import playbook  # first: it prepares the process for the rest of Ansible

POLL_SECONDS = 0.005


def main() -> None:
    from ansible import constants

    # At the default of a millisecond, waiting for hosts keeps a sixth of a core busy.
    if constants.config.get_config_value_and_origin("DEFAULT_INTERNAL_POLL_INTERVAL")[1] == "default":
        constants.DEFAULT_INTERNAL_POLL_INTERVAL = POLL_SECONDS
    playbook.main()


if __name__ == "__main__":
    main()
