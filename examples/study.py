"""Compares two learning rates on three seeds. As a command:

sc2academy study beacon.yaml --out runs/study --vary learning_rate=1e-3,6e-3 --set steps=40k
"""

import sc2academy

vary = {"learning_rate": [1e-3, 6e-3]}
results = sc2academy.study("beacon.yaml", "runs/study", seeds=3, vary=vary, steps="40k")
for row in results.rows:
    print(row.variation, row.best)
