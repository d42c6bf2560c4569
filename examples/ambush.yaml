# A scenario. Try: sc2academy eval pretrained:DefeatRoaches --map ambush.yaml
name: Ambush
seconds: 60
agent: [{unit: Marine, count: 5, at: [4, 8]}]
enemy: [{unit: Baneling, count: 2, at: [18, 8]}, {unit: Roach, at: [18, 10]}]
score: {kill: {Baneling: 5, Roach: 10}, lose: {Marine: -1}}
