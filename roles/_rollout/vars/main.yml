---
_rollout_stage: "{{ 'retreat' if _rollout_retreating | default(false) else _tiertune_stage }}"
_rollout_step: "{{ _rollout_list.steps[_rollout_index] }}"
# For the drain, health and readmit hooks.
tiertune_service: "{{ _rollout_step.service }}"
