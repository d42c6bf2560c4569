"""The maths of reinforcement learning: arrays in, arrays out, and no game, storage or process.

A name's suffix says whether it is from before a step (tm1) or after it (t). Only `losses` needs
TensorFlow.
"""
