provider "aws" {
  region = var.region
}

module "lab" {
  source        = "../../modules/aws"
  name          = var.name
  topology      = yamldecode(file(var.topology_file))
  allowed_cidrs = var.allowed_cidrs
  subnet_id     = var.subnet_id
  public        = var.public
  ami           = var.ami
  tags          = var.tags

  ssh = {
    public_key       = file("${var.private_key_file}.pub")
    private_key_file = abspath(var.private_key_file)
    user             = var.ssh_user
    arguments        = var.ssh_arguments
  }
}
