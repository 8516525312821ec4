---
DOCUMENTATION:
  name: zos_handover
  short_description: Write the request to a Db2 for z/OS administrator
  description: Weighs the gateways' agents against the limits in a saved -DISPLAY DDF DETAIL.
  author: The tiertune maintainers (!UNKNOWN)
  positional: agents, others
  options:
    _input:
      description: The path of the saved report, on the controller.
      type: path
      required: true
    agents:
      description: The most agents that each gateway can run.
      type: list
      elements: str
      required: true
    others:
      description: Connections that do not come through the gateways.
      type: int
      default: 0
