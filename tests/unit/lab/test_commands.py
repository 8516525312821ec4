"""up, down and doctor, as far as they go without an engine. `docker` is a script here."""

import pytest

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from tiertune import cli
from tiertune.lab import docker, engine, image, programs
from tiertune.lab.state import Lab, Record


@pytest.fixture(autouse=True)
def fake_docker(tmp_path, monkeypatch):
    def behave(script):
        (tmp_path / "docker").write_text(f'#!/bin/sh\necho "$2" >>{tmp_path}/calls\n{script}\n')
        (tmp_path / "docker").chmod(0o755)

    behave("echo 'no daemon' >&2; exit 1")
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/docker.sock")
    monkeypatch.setenv("TIERTUNE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TIERTUNE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TIERTUNE_BEGAN", "")
    return behave


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--name ../etc", "cannot name a lab"),
        ("nonsense", "neither a topology's name nor a file"),
        ("-b oltpp", "did you mean oltp?"),
        ("--clones 0", "--clones must be from 1"),
        ("--region eu-west-1", "need --provider aws"),
        ("--provider aws --region eu-west-1", "needs --allow CIDR"),
        ("--provider aws --region eu-west-1 --allow anywhere", "--allow takes an IPv4 address"),
        ("single -i a,b", "with -i the hosts exist already"),
        ("-i a,b", "give --yes"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(words, cause, capsys, tmp_path):
    assert cli.main(["up", *words.split()]) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "home").exists()
    assert not (tmp_path / "calls").exists()


def test_a_lab_on_aws_cannot_be_lost_by_changing_its_region(capsys):
    lab = Lab.named("lab")
    with lab.exclusive():
        lab.save(Record("aws", variables={"region": "eu-west-1", "allowed_cidrs": ["203.0.113.7/32"]}))
    assert cli.main(["up", "--region=us-east-1"]) == 1
    assert "this lab is in eu-west-1" in capsys.readouterr().err


def test_a_lab_that_is_being_built_cannot_be_taken_down(capsys):
    with Lab.named("lab").exclusive():
        assert cli.main(["down"]) == 1
    assert "another `up` or `down` is working" in capsys.readouterr().err


def test_down_keeps_the_state_while_the_engine_is_away(capsys):
    lab = Lab.named("lab")
    with lab.exclusive():
        lab.save(Record("docker", variables={"engine": engine.users_engine().host, "name": "x"}))
    assert cli.main(["down"]) == 1
    assert "does not answer: no daemon" in capsys.readouterr().err
    assert lab.record().variables["name"] == "x"


def test_an_engine_that_the_user_named_is_never_replaced_by_a_private_one():
    with pytest.raises(TiertuneError, match="DOCKER_HOST does not answer: no daemon"):
        engine.choose()


def test_doctor_names_a_silent_engine(capsys):
    assert cli.main(["doctor"]) == 2
    assert [line.split()[1] for line in capsys.readouterr().out.splitlines() if "no daemon" in line] == ["Docker"]


@pytest.mark.parametrize(("build", "calls", "isolated"), [(0, ["build"], False), (1, ["build", "import"], True)])
def test_the_image_comes_from_a_registry_if_one_answers(fake_docker, monkeypatch, tmp_path, build, calls, isolated):
    fake_docker(f'[ "$2" != build ] || exit {build}')
    monkeypatch.setattr(image, "root_archive", lambda: tmp_path / "root.tar")
    monkeypatch.setattr(programs, "find", lambda program: program)
    assert image.ensure(engine.choose()).isolated is isolated
    assert [call for call in (tmp_path / "calls").read_text().split() if call in ("build", "import")] == calls


def test_another_distribution_is_built_or_refused_but_never_replaced(fake_docker, monkeypatch, tmp_path):
    monkeypatch.setenv("TIERTUNE_BASE_IMAGE", "almalinux:9")
    fake_docker('[ "$2" != build ] || { echo "$4" >&2; exit 1; }')
    with pytest.raises(TiertuneError, match="--build-arg=BASE=almalinux:9"):
        image.ensure(engine.choose())
    assert "import" not in (tmp_path / "calls").read_text().split()
    with pytest.raises(TiertuneError, match="a Docker engine of yours"):
        image.ensure(engine.Engine(engine.PRIVATE_HOST))


def test_a_lab_does_not_pass_for_one_on_another_distribution(fake_docker, monkeypatch, capsys):
    fake_docker("")
    monkeypatch.setenv("TIERTUNE_BASE_IMAGE", "almalinux:9")
    tag, lab = image.ensure(engine.choose()).tag, Lab.named("lab")
    image.refuse_other_base(tag)
    with lab.exclusive():
        lab.save(Record("docker", variables={"image": tag}))
    monkeypatch.setenv("TIERTUNE_BASE_IMAGE", "ubuntu:24.04")
    assert cli.main(["up"]) == 1
    assert "not built on ubuntu:24.04" in capsys.readouterr().err


def test_a_remote_engine_is_the_jump_host():
    assert docker._jump_arguments(engine.Engine("ssh://me@big:2222")) == " -o ProxyJump=me@big:2222"
    with pytest.raises(TiertuneError, match="give a remote engine as ssh://"):
        docker._jump_arguments(engine.Engine("tcp://big:2376"))
