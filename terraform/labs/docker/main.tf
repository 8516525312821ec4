provider "docker" {
  host = var.engine
}

module "lab" {
  source       = "../../modules/docker"
  name         = var.name
  topology     = yamldecode(file(var.topology_file))
  host_numbers = var.host_numbers
  image        = var.image
  subnet       = var.subnet
  first_port   = var.first_port
  isolated     = var.isolated
  db2          = var.db2

  ssh = {
    public_key       = file("${var.private_key_file}.pub")
    private_key_file = abspath(var.private_key_file)
    arguments        = var.ssh_arguments
  }
}
