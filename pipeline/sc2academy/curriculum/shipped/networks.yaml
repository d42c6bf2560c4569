# The paper's three networks beside `compact`, at a size for two cores. See docs/experiments.md.
name: networks
defaults:
  map: MoveToBeacon
  steps: 24k
  eval_every: 24k
  eval_episodes: 16
  rollback: false
  screen: 12
  minimap: 8
  games_per_actor: 32
  unroll: 8
  gae_lambda: 0.9
stages:
  # At first each click stands for four seconds, so that a reward can be traced to its click.
  - &slowly
    name: Baseline-slowly
    network: Baseline
    init_from: scratch
    step_mul: 64
    discount: 0.5
    entropy: 0.06  # With 0.01, one run in three settles on the minimap, which is too coarse.
    entropy_decay: 1
    learning_rate: 4e-3
    learning_rate_decay: 0
  - &at_pace
    name: Baseline
    network: Baseline
    discount: 0.9
    entropy: 0.002
    learning_rate: 2e-3
    eval_episodes: 48
  - {<<: *slowly, name: PlusFC-slowly, network: PlusFC}
  - {<<: *at_pace, name: PlusFC, network: PlusFC}
  - {<<: *slowly, name: PlusConv-slowly, network: PlusConv}
  - {<<: *at_pace, name: PlusConv, network: PlusConv}
  - {<<: *slowly, name: compact-slowly, network: compact}
  - {<<: *at_pace, name: compact, network: compact}
