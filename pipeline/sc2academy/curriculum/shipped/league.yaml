# Three copies of the Simple64 agent play each other, their ancestors and the bots up to medium.
# Two of them are paid for building what the archive lacks. `pretrained:league` is from this.
name: league
stages:
  - name: league
    map: Simple64
    init_from: pretrained:Simple64
    step_mul: 16
    steps: 3.6e6
    members: 3
    turn_steps: 150_000
    league: true
    objectives: [win, build, mix]
    archive: {Marine: [65, 100], first_attack: [9, 12, 15]}
    unit_bonus: 0.02
    finalists: 3
    opponents_per_turn: 1
    bot_share: 0.1
    mutate: {learning_rate: [2e-4, 8e-4], shaping_army: [0.003, 0.03]}
    unroll: 64
    gae_lambda: 0.97
    learning_rate_decay: 0.5
    entropy: 0
    target_balance: 0
    value_weight: 0.5
    critic: separate
    shaping_kills: 0.0002
