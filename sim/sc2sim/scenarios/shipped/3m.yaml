# Three Marines a side, as in SMAC's map of this name.
name: 3m
seconds: 30
agent: [{unit: Marine, count: 3, at: [4, 8], spread: 1}]
enemy: [{unit: Marine, count: 3, at: [18, 8], spread: 1, behaviour: hunt}]
score: {damage: 0.2, kill: 10, victory: 50}
