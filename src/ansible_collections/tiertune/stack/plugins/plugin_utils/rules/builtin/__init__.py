"""The shipped rules, one module a subject; `model.rule` registers each."""
