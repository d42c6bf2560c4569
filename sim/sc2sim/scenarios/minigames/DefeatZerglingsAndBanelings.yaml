name: DefeatZerglingsAndBanelings
seconds: 120
places:
  west: {x: [1.975, 5.979], y: [5.064, 11.048]}
  east: {x: [16.021, 20.035], y: [5.043, 11.077]}
swap: [west, east]
agent: [{unit: Marine, count: 9, at: west, formation: column}]
enemy: &zerg
  - {unit: Baneling, count: 4, at: east}
  - {unit: Zergling, count: 6, at: east}
waves:
  - when: cleared
    times: forever
    regroup: true
    agent: [{unit: Marine, count: 4, at: west, formation: column}]
    enemy: *zerg
score: {kill: {Zergling: 5, Baneling: 5}, lose: {Marine: -1}}
end: {on_time: victory}
