# Three members learn an opening each, and a fourth exploits them. They play each other, their
# ancestors and the bots up to medium. `pretrained:league` is from this.
name: league
stages:
  - name: league
    map: Simple64
    init_from: pretrained:Simple64
    step_mul: 16
    steps: 2.4M
    members: 4
    turn_steps: 300k
    league: true
    teacher: scripted
    openings: [marines, rush, marauders]
    imitation_share: 0.5
    imitation_fade: 0
    imitation_learning_rate: 1.5e-3
    objectives: [win, win, win, exploit]
    archive: {SCV: [19], Marauder: [3]}
    finalists: 3
    playoff_games: 32
    eval_episodes: 24
    opponents_per_turn: 1
    bot_share: 0.15
    mutate: {learning_rate: [3e-4, 6e-4]}
    learning_rate_decay: 0.5
    critic: separate
    shaping_army: 0.01
    shaping_kills: 0.0002
