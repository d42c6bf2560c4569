# Does an earlier map help with this one? Both arms imitate, as in `standard`. See docs/experiments.md.
name: transfer-simple64
defaults:
  map: Simple64
  step_mul: 16
  opponent: medium
  target: 0
  steps: 800k
  eval_every: 40k
  eval_episodes: 8
  teacher: scripted
  algorithm: a3c
  imitation_share: 1
  imitation_fade: 0
  learning_rate_decay: 0
  value_coupling: 0
  rollback: false
stages:
  - {name: transfer, init_from: pretrained:BuildMarines, reinit_share: 0.6, new_function_handicap: 0}
  - {name: from-scratch, init_from: scratch}
