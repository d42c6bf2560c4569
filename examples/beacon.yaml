# A curriculum of one short stage, for the other examples.
stages:
  - {name: beacon, map: MoveToBeacon, steps: 150k, eval_every: 10k, target: 25}
