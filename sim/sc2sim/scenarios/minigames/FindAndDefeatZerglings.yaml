name: FindAndDefeatZerglings
seconds: 180
field: [44, 32]
camera: [22, 13]
fog: true
obstacles: [{x: [0, 1], y: [0, 32], height: 0}]  # The map's ground ends short of its western edge.
agent:
  - {unit: Marine, at: [22, 17]}
  - {unit: Marine, at: [21.1339745962155614, 15.5]}
  - {unit: Marine, at: [22.8660254037844386, 15.5]}
enemy:
  - &zergling {unit: Zergling, formation: scatter, apart: 5, at: {around: [22, 16], radius: [8, 9]}}
  - {<<: *zergling, at: {around: [22, 16], radius: [7.5, 9.5]}}
  - {<<: *zergling, count: 23, at: {x: [1, 43], y: [1, 31]}, away_from: [22, 16], away_by: 10.5}
waves:
  - when: cleared
    times: forever
    enemy: [{<<: *zergling, count: 25, at: {x: [0, 44], y: [0, 32]}, away_from: agent, away_by: 9}]
score: {kill: {Zergling: 1}, lose: {Marine: -1}}
end: {on_time: victory}
