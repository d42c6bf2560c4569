name: DefeatRoaches
seconds: 120
places:
  west: {x: [1.975, 5.979], y: [5.064, 11.048]}
  east: {x: [16.021, 20.035], y: [5.043, 11.077]}
swap: [west, east]
agent: [{unit: Marine, count: 9, at: west, formation: column}]
enemy: &roaches
  - {unit: Roach, at: east, offset: [0, 0.5]}
  - {unit: Roach, at: east, offset: [0, 1.5]}
  - {unit: Roach, at: east, offset: [0, -0.5]}
  - {unit: Roach, at: east, offset: [0, -1.5]}
waves:
  - when: cleared
    times: forever
    regroup: true
    agent: [{unit: Marine, count: 5, at: west, formation: column}]
    enemy: *roaches
score: {kill: {Roach: 10}, lose: {Marine: -1}}
end: {on_time: victory}
