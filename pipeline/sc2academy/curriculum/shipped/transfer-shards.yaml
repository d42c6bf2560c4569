# Does DefeatRoaches help with CollectMineralShards? See docs/experiments.md.
name: transfer-shards
defaults: {algorithm: a3c, map: CollectMineralShards, steps: 250_000, eval_every: 125_000, rollback: false}
stages:
  - {name: roaches, map: DefeatRoaches, steps: 400_000, eval_every: 400_000}
  - {name: transfer, init_from: roaches}
  - {name: from-scratch, init_from: scratch}
