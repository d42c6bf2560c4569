# Ten Marines against eleven, as in SMAC's map of this name.
name: 10m_vs_11m
seconds: 75
agent: [{unit: Marine, count: 10, at: [4, 8], spread: 1}]
enemy: [{unit: Marine, count: 11, at: [18, 8], spread: 1, behaviour: hunt}]
score: {damage: 0.2, kill: 10, victory: 50}
