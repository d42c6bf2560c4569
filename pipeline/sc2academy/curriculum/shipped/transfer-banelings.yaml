# Does an earlier map help with this one? Both arms imitate, as in `standard`. See docs/experiments.md.
name: transfer-banelings
defaults:
  map: DefeatZerglingsAndBanelings
  target: 200
  steps: 300k
  eval_every: 10k
  eval_episodes: 64
  teacher: scripted
  algorithm: a3c
  imitation_share: 1
  imitation_fade: 0
  learning_rate_decay: 0
  value_coupling: 0
  rollback: false
stages:
  - {name: transfer, init_from: pretrained:DefeatRoaches, reinit_share: 0.6}
  - {name: from-scratch, init_from: scratch}
