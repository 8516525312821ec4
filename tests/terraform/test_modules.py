"""The AWS provider is a large download, so what needs it is in tests/labs/test_aws.py."""

import pytest
from terraform_checks import initialised

from tiertune.lab import TERRAFORM, programs, tools
from tiertune.lab.terraform import ENVIRONMENT

BOTH = pytest.mark.parametrize("program", ["terraform", "tofu"])
FOLDERS = sorted(str(path.parent.relative_to(TERRAFORM)) for path in TERRAFORM.glob("*/*/main.tf"))


def test_formatting():
    command = [tools.program("terraform"), f"-chdir={TERRAFORM}", "fmt", "-check", "-diff", "-recursive"]
    assert programs.run(*command, environment=ENVIRONMENT) == ""


@pytest.mark.parametrize("folder", FOLDERS)
def test_tflint(folder):
    assert programs.run(tools.program("tflint"), f"--chdir={(TERRAFORM / folder).resolve()}", "--no-color") == ""


@BOTH
def test_the_docker_lab_is_valid(program, tmp_path):
    assert "The configuration is valid" in initialised(program, "labs/docker", "docker", tmp_path)("validate")


@BOTH
@pytest.mark.parametrize("module", ["topology", "docker"])
def test_the_modules_own_tests(program, module, tmp_path):
    said = initialised(program, f"modules/{module}", "docker", tmp_path)("test")
    written = sum(path.read_text().count('run "') for path in TERRAFORM.glob(f"modules/{module}/tests/*.hcl"))
    assert f"{written} passed, 0 failed" in said
