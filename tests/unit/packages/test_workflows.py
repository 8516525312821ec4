import subprocess
from pathlib import Path

from tiertune.lab import tools

PROJECT = Path(__file__).parents[3]


def test_actionlint_accepts_our_workflows_and_the_example():
    files = [*PROJECT.glob(".github/workflows/*.yml"), PROJECT / "examples/ci/github-actions.yml"]
    # Without these two, the result would depend on what this machine has installed.
    command = [tools.program("actionlint"), "-shellcheck=", "-pyflakes=", *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
