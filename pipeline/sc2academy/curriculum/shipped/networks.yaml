# The paper's three networks beside `compact`, at a size for two cores. See docs/experiments.md.
name: networks
defaults:
  map: MoveToBeacon
  init_from: scratch
  steps: 160k
  target: 25
  eval_every: 20k
  eval_episodes: 16
  rollback: false
  screen: 12
  minimap: 8
  games_per_actor: 32
  unroll: 8
  discount: 0.9
  gae_lambda: 0.9
  entropy: 0.01
  entropy_decay: 1
  learning_rate: 6e-3
  full_step_inputs: 4
stages:
  - {name: Baseline, network: Baseline}
  - {name: PlusFC, network: PlusFC}
  - {name: PlusConv, network: PlusConv}
  - {name: compact, network: compact}
