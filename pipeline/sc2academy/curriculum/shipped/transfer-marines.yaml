# Does an earlier map help with this one? Both arms imitate, as in `standard`. See docs/experiments.md.
name: transfer-marines
defaults:
  map: BuildMarines
  target: 100
  steps: 600k
  eval_every: 12_500
  eval_episodes: 4
  teacher: scripted
  algorithm: a3c
  imitation_share: 1
  imitation_fade: 0
  learning_rate_decay: 0
  value_coupling: 0
  rollback: false
stages:
  - {name: transfer, init_from: pretrained:CollectMineralsAndGas, reinit_share: 0.6, new_function_handicap: 0}
  - {name: from-scratch, init_from: scratch}
