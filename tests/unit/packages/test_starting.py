import os
import subprocess
import sys
from pathlib import Path

import pytest

from tiertune import cli, playbooks


def files(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("ci", "workflows"), [("github", {".github/workflows/tiertune.yml"}), ("gitlab", {".gitlab-ci.yml"}), ("none", ())]
)
def test_init_writes_a_repository(tmp_path, ci, workflows):
    assert cli.main(["init", str(tmp_path / "new site"), "--ci", ci]) == 0
    written = files(tmp_path / "new site")
    assert set(written) == {"inventory.yml", "baseline.yml", ".gitignore", *workflows}
    assert all("tiertune lint -i inventory.yml" in written[name] for name in workflows)


def test_init_overwrites_nothing_and_follows_no_link(tmp_path, capsys):
    (tmp_path / "inventory.yml").write_text("mine")
    (tmp_path / "baseline.yml").symlink_to("elsewhere.yml")
    assert cli.main(["init", str(tmp_path), "--ci=none"]) == 0
    assert set(files(tmp_path)) == {"inventory.yml", ".gitignore"}
    assert files(tmp_path)["inventory.yml"] == "mine"
    assert capsys.readouterr().out.count("kept ") == 2


def test_init_names_a_folder_that_it_cannot_make(tmp_path, capsys):
    (tmp_path / "site").touch()
    assert cli.main(["init", str(tmp_path / "site")]) == 1
    assert f"cannot make the folder {tmp_path}/site" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "offered"),
    [("tiertune ro", "rollback"), ("tiertune check --format sa", "sarif"), ("tiertune init --c", "--ci")],
)
def test_bash_completes(line, offered):
    script = """eval "$(tiertune completion bash)"; COMP_LINE=$1 COMP_POINT=${#1}
        _python_argcomplete tiertune; echo "${COMPREPLY[@]}" """
    variables = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script, "bash", line], env=variables, capture_output=True, text=True)
    assert done.stdout.split() == [offered], done.stderr


@pytest.mark.parametrize(("given", "passed"), [("please", "1"), ("0", "1"), ("", "")])
def test_any_no_color_reaches_ansible_as_true(monkeypatch, given, passed):
    monkeypatch.setenv("NO_COLOR", given)
    assert playbooks.environment()["NO_COLOR"] == passed


def test_ansible_starts_on_a_pipe_that_was_left_non_blocking(tmp_path):
    cli.main(["init", str(tmp_path), "--ci=none"])
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    command = [sys.executable, "-m", "tiertune", "lint", "-i", "inventory.yml"]
    code = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=writer).returncode
    os.close(writer)
    with open(reader) as said:
        assert code == 0, said.read()
