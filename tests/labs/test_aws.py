"""The AWS module against a mocked provider, and `up` and `down` against moto on loopback. Nothing reaches AWS."""

import os
import urllib.request

import boto3
import pytest
import yaml
from moto.server import ThreadedMotoServer
from terraform_checks import initialised

from tiertune import cli
from tiertune.lab import TERRAFORM, hosts, tools
from tiertune.lab.state import Lab
from tiertune.lab.terraform import Terraform

REGION = "us-east-1"


@pytest.fixture(scope="module")
def downloads():
    """Made before the proxy closes the way out."""
    return tools.program("terraform"), tools.program("tofu"), tools.provider_mirror("aws")


@pytest.fixture(autouse=True)
def ec2(downloads, monkeypatch, tmp_path):
    """A fresh moto, which every AWS endpoint names. It is the proxy too, so that no request could go elsewhere."""
    for name in [name for name in os.environ if name.upper().startswith("AWS_") or name.upper().endswith("_PROXY")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    settings = dict.fromkeys(
        ["AWS_ENDPOINT_URL", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "HTTP_PROXY", "HTTPS_PROXY"], url
    )
    settings |= dict.fromkeys(["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"], os.devnull)
    settings |= dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "dummy")
    for name, value in {**settings, "NO_PROXY": "127.0.0.1", "TIERTUNE_HOME": str(tmp_path / "home")}.items():
        monkeypatch.setenv(name, value)
    # moto invents public addresses, which are somebody else's: nothing may connect to them.
    monkeypatch.setattr(hosts, "wait_for_boot", lambda *_: None)
    monkeypatch.setattr(Lab, "ssh_command", None)
    yield boto3.client("ec2", region_name=REGION, endpoint_url=url)
    urllib.request.urlopen(f"{url}/moto-api/reset", b"").close()
    server.stop()


def up(ec2, tmp_path, *words):
    topology = yaml.safe_load((TERRAFORM / "topologies/gateway.yml").read_text())
    (tmp_path / "bare.yml").write_text(yaml.safe_dump({**topology, "vars": {"tiertune_sample": False}}))
    ami = ec2.describe_images(Owners=["amazon"])["Images"][0]["ImageId"]
    options = ["--hosts-only", "--provider=aws", f"--region={REGION}", "--allow=203.0.113.7", f"--ami={ami}"]
    return cli.main(["up", str(tmp_path / "bare.yml"), *options, *words])


def running(ec2):
    found = ec2.describe_instances(Filters=[{"Name": "instance-state-name", "Values": ["running"]}])["Reservations"]
    instances = [instance for reservation in found for instance in reservation["Instances"]]
    return {tags(instance)["Name"].rpartition("-")[2]: instance for instance in instances}


def tags(resource):
    return {tag["Key"]: tag["Value"] for tag in resource.get("Tags", ())}


def everything(ec2):
    return {
        "instances": sorted(running(ec2)),
        "vpcs": len(ec2.describe_vpcs()["Vpcs"]),
        "groups": len(ec2.describe_security_groups()["SecurityGroups"]),
        "keys": len(ec2.describe_key_pairs()["KeyPairs"]),
        "volumes": len(ec2.describe_volumes()["Volumes"]),
    }


@pytest.mark.parametrize("program", ["terraform", "tofu"])
def test_the_modules_own_tests(program, tmp_path):
    written = (TERRAFORM / "modules/aws/tests/aws.tftest.hcl").read_text().count('run "')
    assert f"{written} passed, 0 failed" in initialised(program, "modules/aws", "aws", tmp_path)("test")


def test_nothing_is_made_without_consent(ec2, tmp_path, capfd):
    before = everything(ec2)
    assert up(ec2, tmp_path) == 1
    said = capfd.readouterr().err
    assert 'aws_instance.this["db1"] will be created' in said
    assert "AWS charges for this" in said
    assert everything(ec2) == before


def test_apply_then_an_empty_plan_then_destroy(ec2, tmp_path):
    before = everything(ec2)
    assert up(ec2, tmp_path, "--yes", "--tag=owner=performance") == 0
    lab, instances = Lab.named("lab"), running(ec2)
    assert {name: given["tiertune_address"] for name, given in lab.hosts().items()} == {
        name: instances[name]["PrivateIpAddress"] for name in ("web1", "app1", "app2", "gw1", "db1")
    }
    assert {name: given["ansible_host"] for name, given in lab.hosts().items()} == {
        name: instance["PublicIpAddress"] for name, instance in instances.items()
    }
    assert {given["ansible_python_interpreter"] for given in lab.hosts().values()} == {"auto_silent"}
    assert [group["GroupName"].rpartition("-")[2] for group in instances["db1"]["SecurityGroups"]] == ["db"]
    assert {tags(instance)["owner"] for instance in instances.values()} == {"performance"}
    assert [len(instances[name]["BlockDeviceMappings"]) for name in ("app1", "db1")] == [1, 2]
    assert {volume["Encrypted"] for volume in ec2.describe_volumes()["Volumes"]} == {True}
    rules = ec2.describe_security_group_rules()["SecurityGroupRules"]
    assert {rule["CidrIpv4"] for rule in rules if not rule["IsEgress"] and "CidrIpv4" in rule} == {"203.0.113.7/32"}

    assert "No changes." in Terraform(lab, lab.record()).run("plan")

    assert cli.main(["down"]) == 0
    assert everything(ec2) == before
    assert not lab.folder.exists()
