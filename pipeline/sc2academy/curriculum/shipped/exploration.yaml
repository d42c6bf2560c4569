# The paper's epsilon-greedy against sampling with an entropy bonus. See docs/experiments.md.
name: exploration
defaults: {algorithm: a3c, init_from: scratch, rollback: false}
stages:
  - {name: beacon-entropy, map: MoveToBeacon, steps: 80_000, eval_every: 80_000}
  - {name: beacon-epsilon, map: MoveToBeacon, steps: 80_000, eval_every: 80_000, exploration: epsilon_greedy, entropy: 0, target_balance: 0}
  - {name: shards-entropy, map: CollectMineralShards, steps: 250_000, eval_every: 250_000}
  - {name: shards-epsilon, map: CollectMineralShards, steps: 250_000, eval_every: 250_000, exploration: epsilon_greedy, entropy: 0, target_balance: 0}
