# Ten Marines against 16 Zerglings, which must come through a gap. After SMAC's map of this name.
name: corridor
seconds: 60
obstacles:
  - {x: [8, 13], y: [0, 7]}
  - {x: [8, 13], y: [9, 16]}
agent: [{unit: Marine, count: 10, at: {x: [2, 6], y: [3, 13]}}]
enemy: [{unit: Zergling, count: 16, at: [19, 8], spread: 1, behaviour: hunt}]
score: {damage: 0.2, kill: 10, victory: 50}
