# Does FindAndDefeatZerglings help with DefeatZerglingsAndBanelings? See docs/experiments.md.
name: transfer-banelings
defaults: {map: DefeatZerglingsAndBanelings, steps: 250_000, eval_every: 125_000, rollback: false}
stages:
  - {name: zerglings, map: FindAndDefeatZerglings, steps: 400_000, eval_every: 400_000}
  - {name: transfer, init_from: zerglings}
  - {name: from-scratch, init_from: scratch}
