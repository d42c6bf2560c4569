# Does BuildMarines help with Simple64? See docs/experiments.md.
name: transfer-simple64
defaults: {map: Simple64, steps: 100_000, eval_every: 100_000, eval_episodes: 16, rollback: false}
stages:
  # A3C alone builds no Marine in this time, and would leave nothing to transfer.
  - {name: marines, map: BuildMarines, teacher: scripted, imitation_share: 1, imitation_fade: 0, steps: 150_000, eval_every: 150_000}
  # The Blizzard score, since wins are too rare to tell the two apart.
  - {name: transfer, init_from: marines, reward: score, step_mul: 32, games_per_actor: 16}
  - {name: from-scratch, init_from: scratch, reward: score, step_mul: 32, games_per_actor: 16}
