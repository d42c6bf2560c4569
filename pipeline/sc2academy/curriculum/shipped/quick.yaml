# A tour of the whole pipeline in a few minutes on two cores. The first stage learns by A3C alone.
# There is no time for that in the others, which mostly imitate, in small and frequent updates.
name: quick
defaults:
  algorithm: a3c
  teacher: scripted
  imitation_share: 1
  imitation_fade: 0.3
  games_per_actor: 16
  unroll: 8
  eval_episodes: 16
stages:
  - {name: beacon, map: MoveToBeacon, steps: 200_000, eval_every: 40_000, target: 25.5, teacher: null, games_per_actor: 32, unroll: 16, eval_episodes: 64}
  - {name: shards, map: CollectMineralShards, steps: 20_000, eval_every: 20_000}
  - {name: banelings, map: DefeatZerglingsAndBanelings, steps: 60_000, eval_every: 60_000, reinit_share: 0.6}
  - {name: marines, map: BuildMarines, steps: 60_000, eval_every: 60_000, step_mul: 16}
  - {name: simple64, map: Simple64, steps: 80_000, eval_every: 80_000, step_mul: 32}
