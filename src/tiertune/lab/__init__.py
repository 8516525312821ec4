"""Labs: hosts that Terraform builds from a topology, and all that this machine needs to build them."""

from pathlib import Path

TERRAFORM = Path(__file__).parents[1] / "terraform"
