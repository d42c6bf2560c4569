# Learns each map on the simulator, as `standard` does, and then adapts to it on StarCraft II.
# docs/starcraft.md has the time and the cores that this takes.
name: starcraft
defaults: {teacher: scripted}
stages:
  - {name: beacon-sim, game: sim, map: MoveToBeacon, steps: 600_000, require: 20, teacher: null}
  - {name: shards-sim, game: sim, map: CollectMineralShards, steps: 1.2e6}
  - {name: roaches-sim, game: sim, map: DefeatRoaches, steps: 1.2e6}
  - {name: zerglings-sim, game: sim, map: FindAndDefeatZerglings, steps: 1.2e6}
  - {name: banelings-sim, game: sim, map: DefeatZerglingsAndBanelings, steps: 800_000}
  - {name: mining-sim, game: sim, map: CollectMineralsAndGas, steps: 800_000}
  - {name: marines-sim, game: sim, map: BuildMarines, steps: 1e6}
  - {name: simple64-sim, game: sim, map: Simple64, steps: 1.2e6, step_mul: 16, opponent: medium, opponent_race: random}

  - {name: beacon, game: starcraft, map: MoveToBeacon, init_from: beacon-sim, steps: 100_000, target: 25, teacher: null}
  - {name: shards, game: starcraft, map: CollectMineralShards, init_from: shards-sim, steps: 500_000}
  - {name: roaches, game: starcraft, map: DefeatRoaches, init_from: roaches-sim, steps: 1e6}
  - {name: zerglings, game: starcraft, map: FindAndDefeatZerglings, init_from: zerglings-sim, steps: 1e6}
  - {name: banelings, game: starcraft, map: DefeatZerglingsAndBanelings, init_from: banelings-sim, steps: 1e6}
  - {name: mining, game: starcraft, map: CollectMineralsAndGas, init_from: mining-sim, steps: 1e6}
  - {name: marines, game: starcraft, map: BuildMarines, init_from: marines-sim, steps: 1e6}
  - {name: simple64, game: starcraft, map: Simple64, init_from: simple64-sim, steps: 2e6, step_mul: 16, opponent_race: random}
