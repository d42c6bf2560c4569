# Five Marines against six, as in SMAC's map of this name.
name: 5m_vs_6m
seconds: 45
agent: [{unit: Marine, count: 5, at: [4, 8], spread: 1}]
enemy: [{unit: Marine, count: 6, at: [18, 8], spread: 1, behaviour: hunt}]
score: {damage: 0.2, kill: 10, victory: 50}
