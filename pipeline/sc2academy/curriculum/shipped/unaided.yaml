# All eight maps by reinforcement learning alone. Where random play never meets a reward, a drill
# comes first, with longer steps and a few functions. Each map's last stage has all functions.
name: unaided
stages:
  - {name: beacon, map: MoveToBeacon, init_from: scratch, steps: 300k, eval_every: 100k}
  - {name: shards, map: CollectMineralShards, steps: 1.6M, eval_every: 800k, eval_episodes: 128}
  - {name: roaches, map: DefeatRoaches, steps: 1.2M, eval_every: 600k}
  - {name: banelings, map: DefeatZerglingsAndBanelings, steps: 1.6M, eval_every: 800k}
  - {name: roaches-ppo, map: DefeatRoaches, init_from: roaches, steps: 500k, eval_every: 500k, eval_episodes: 128}

  - &drill
    name: marines-drill
    map: BuildMarines
    init_from: scratch
    functions: [select_point, Build_SupplyDepot_screen, Build_Barracks_screen, Train_Marine_quick]
    step_mul: 32
    steps: 300k
    eval_every: 5M
    eval_episodes: 16
    algorithm: ppo
    games_per_actor: 32
    unroll: 64
    discount: 0.99
    gae_lambda: 0.95
    reward_scale: 0.3
    learning_rate: 1.5e-3
    learning_rate_decay: 0.5
    entropy: 0.01
    target_balance: 0.003
  - &whole
    <<: *drill
    name: marines
    init_from: marines-drill
    functions: null
    new_function_handicap: 10
    anchor_weight: 0
    step_mul: 8
    steps: 400k
    unroll: 128
    discount: 0.997
    learning_rate: 3e-4
    entropy: 0
    target_balance: 0
    ppo_epochs: 1

  - <<: *drill
    name: mining-drill
    map: CollectMineralsAndGas
    functions: [select_point, select_idle_worker, Harvest_Gather_screen, Train_SCV_quick, Build_SupplyDepot_screen]
    reward_scale: 0.005
  - {<<: *whole, name: mining, map: CollectMineralsAndGas, init_from: mining-drill, reward_scale: 0.005}

  - <<: *drill
    name: zerglings-drill
    map: FindAndDefeatZerglings
    functions: [select_army, Attack_minimap]
    step_mul: 16
    steps: 1M
    eval_episodes: 64
    games_per_actor: 64
    unroll: 32
    discount: 0.98
    gae_lambda: 0.9
  - <<: *whole
    name: zerglings
    map: FindAndDefeatZerglings
    init_from: zerglings-drill
    steps: 600k
    eval_episodes: 128
    unroll: 64
    discount: 0.99
    ppo_minibatch: 1024

  # On Simple64 itself, an attack is first tried with SCVs, and is then never tried again. Here an
  # army is at hand. With less to gain from Marines, the agent would forget how to build.
  - &siege
    <<: *drill
    name: siege
    init_from: marines-drill
    map:
      name: Siege
      seconds: 400
      field: [48, 48]
      fog: true
      minerals: 2500
      neutral: [{unit: MineralField, count: 8, at: [3, 36], formation: column}]
      agent:
        - {unit: CommandCenter, at: [9.5, 36.5]}
        - {unit: SCV, count: 6, at: [6, 36], behaviour: gather}
        - {unit: SupplyDepot, count: 2, at: [9, 44], formation: row}
        - {unit: Barracks, count: 2, at: [17, 42], formation: row}
        - {unit: Marine, count: 12, at: [16, 30]}
      enemy: &targets
        - {unit: SupplyDepot, count: 12, at: {x: [2, 46], y: [2, 46]}, formation: scatter, apart: 4, away_from: [9, 36], away_by: 20}
      waves: [{when: cleared, times: forever, enemy: *targets}]
      score: {kill: 3, make: {Marine: 3}}
    functions: [select_point, Build_SupplyDepot_screen, Build_Barracks_screen, Train_Marine_quick, select_army, Attack_minimap]
    new_function_handicap: 0
    step_mul: 48
    steps: 200k
    learning_rate: 1e-3
    reward_scale: 0.15
  - &skirmish
    <<: *siege
    name: simple64-drill
    map: Simple64
    init_from: siege
    steps: 400k
    reward_scale: 1
    production_bonus: 0.001
    kill_bonus: 0.001
  - <<: *skirmish
    name: simple64
    init_from: simple64-drill
    functions: null
    new_function_handicap: 10
    anchor_weight: 0
    steps: 600k
    eval_episodes: 32
    learning_rate: 7e-4
    learning_rate_decay: 0.9
    ppo_epochs: 2
    entropy: 0
    target_balance: 0.002
