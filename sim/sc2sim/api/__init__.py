"""The protocol server: a stand-in for the game's executable, speaking s2clientprotocol."""

from sc2sim import compat

compat.install()
