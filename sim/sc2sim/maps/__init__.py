"""The maps. Each module has a `LAYOUT`, a `start` kernel for an episode, and a `judge` kernel
that keeps the score after every loop. `scenario` plays all that are data. `registry` lists them.
"""
