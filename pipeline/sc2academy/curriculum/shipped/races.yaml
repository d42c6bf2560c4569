# A Zerg and a Protoss agent for Simple64, each from the Terran one and against bots of all races.
# They ship as `pretrained:Simple64-zerg` and `pretrained:Simple64-protoss`.
name: races
defaults:
  map: Simple64
  step_mul: 16
  opponent: easy
  opponent_race: random
  init_from: pretrained:Simple64
  steps: 700k
  eval_every: 700k
  teacher: scripted
  algorithm: a3c
  imitation_share: 1
  imitation_fade: 0
  learning_rate_decay: 1
  label_smoothing: 0
  value_coupling: 0
stages:
  - {name: zerg, race: zerg}
  - {name: protoss, race: protoss}
