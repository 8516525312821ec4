---
DOCUMENTATION:
  name: liberty_password
  short_description: Write a password as server.xml can hold it
  description: Encodes with xor, which protects nothing but keeps Liberty from expanding variables in it.
  author: The tiertune maintainers (!UNKNOWN)
  options:
    _input:
      description: The password. One that is encoded already stays as it is.
      type: str
      required: true
