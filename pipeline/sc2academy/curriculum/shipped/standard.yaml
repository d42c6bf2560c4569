# All seven minigames and then the full game, each from the best weights of the one before.
# A stage with a teacher has it for the first half of its steps.
name: standard
stages:
  - {name: beacon, map: MoveToBeacon, steps: 600_000, eval_every: 150_000, require: 20}
  - {name: shards, map: CollectMineralShards, steps: 1.2e6, eval_every: 200_000, teacher: scripted}
  - {name: roaches, map: DefeatRoaches, steps: 1.2e6, eval_every: 200_000, teacher: scripted}
  - {name: zerglings, map: FindAndDefeatZerglings, steps: 1.2e6, eval_every: 200_000, teacher: scripted}
  - {name: banelings, map: DefeatZerglingsAndBanelings, steps: 800_000, eval_every: 200_000, teacher: scripted}
  - {name: mining, map: CollectMineralsAndGas, steps: 800_000, eval_every: 200_000, teacher: scripted}
  - {name: marines, map: BuildMarines, steps: 1e6, eval_every: 250_000, teacher: scripted}
  - name: simple64
    map: Simple64
    steps: 1.2e6
    eval_every: 300_000
    step_mul: 16
    teacher: scripted
    ladder: [very_easy, easy, medium]
    ladder_games: 32
    shaping_army: 0.01
    shaping_kills: 0.0002
