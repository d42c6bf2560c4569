# All seven minigames and then the full game. The stages that imitate form a chain, each from the
# one before. From most, a branch goes on to that map's agent, which ships as `pretrained:MAP`.
name: standard
stages:
  - {name: beacon, map: MoveToBeacon, steps: 300k, eval_every: 100k, require: 20}

  - &imitate
    name: shards-imitate
    map: CollectMineralShards
    steps: 600k
    eval_every: 1.5M
    teacher: scripted
    algorithm: a3c
    imitation_share: 1
    imitation_fade: 0
    learning_rate_decay: 0.97
    value_coupling: 0
  - &shards
    name: shards-explore
    map: CollectMineralShards
    steps: 2.5M
    eval_every: 2.5M
    eval_episodes: 256
    algorithm: ppo
    ppo_epochs: 1
    ppo_minibatch: 1024
    unroll: 32
    discount: 0.98
    learning_rate: 6e-4
    entropy: 0
    target_balance: 0.006
    target_balance_decay: 1
  - <<: *shards
    name: shards
    steps: 5M
    games_per_actor: 128
    ppo_minibatch: 2048
    discount: 0.985
    gae_lambda: 0.85
    learning_rate: 4e-4
    target_balance: 0
    target_balance_decay: 0
    value_warmup: 0

  - {<<: *imitate, name: roaches-imitate, map: DefeatRoaches, init_from: shards-imitate}
  - {name: roaches, map: DefeatRoaches, steps: 4M, eval_every: 2M, eval_episodes: 128}

  - {<<: *imitate, name: zerglings-imitate, map: FindAndDefeatZerglings, init_from: roaches-imitate}
  # Where RL has not been found to gain, the branch takes out what label smoothing left to chance.
  - &sharpen
    <<: *imitate
    name: zerglings
    map: FindAndDefeatZerglings
    games_per_actor: 64
    label_smoothing: 0
    imitation_learning_rate: 8e-4
    learning_rate_decay: 1

  - {<<: *imitate, name: banelings-imitate, map: DefeatZerglingsAndBanelings, init_from: zerglings-imitate, steps: 400k}
  - {name: banelings-explore, map: DefeatZerglingsAndBanelings, steps: 2.2M, eval_every: 1.1M}
  - &banelings
    name: banelings-refine
    map: DefeatZerglingsAndBanelings
    steps: 1.5M
    eval_every: 1.5M
    eval_episodes: 128
    ppo_epochs: 1
    ppo_minibatch: 1024
    learning_rate: 5e-4
    learning_rate_decay: 1
    entropy: 0
    value_warmup: 0
  - <<: *banelings
    name: banelings
    steps: 3M
    eval_every: 3M
    games_per_actor: 64
    ppo_minibatch: 2048
    discount: 0.997
    learning_rate: 6e-4

  - {<<: *imitate, name: mining-imitate, map: CollectMineralsAndGas, init_from: banelings-imitate, steps: 1M}
  - {<<: *sharpen, name: mining, map: CollectMineralsAndGas}

  - {<<: *imitate, name: marines, map: BuildMarines, steps: 1.2M}

  - {<<: *imitate, name: simple64-imitate, map: Simple64, steps: 1.5M, step_mul: 16, opponent: medium}
  - &terran {<<: *sharpen, name: simple64-terran, map: Simple64, steps: 500k, step_mul: 16, opponent: medium}
  - {<<: *terran, name: simple64, opponent_race: random}
