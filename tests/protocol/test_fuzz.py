"""The stand-in, given requests that are well-formed and mean nothing."""

import math
import os
import random
import subprocess
import sys

import pytest
from google.protobuf.descriptor import FieldDescriptor
from tests.protocol.test_protocol import api, layers, playing

from sc2sim.catalog import MAPS
from sc2sim.rules.abilities import ABILITY_BY_ID
from sc2sim.rules.units import KIND_BY_TYPE_ID

WHOLE = (0, 1, 2, 9, 31, 63, 64, 1000, -1, -(2**31), 2**31 - 1, 2**32 - 1, 2**63)
REAL = (0, 30.5, 45, -1, 1e30, -1e30, math.inf, -math.inf, math.nan)
REQUESTS = ("action",) * 12 + ("debug", "debug", "step", "step", "observation", "data", "query")


def value_for(field, rng, tags):
    if field.enum_type:
        return rng.choice(field.enum_type.values).number
    likely = {"ability_id": list(ABILITY_BY_ID), "unit_type": list(KIND_BY_TYPE_ID)}
    if (known := tags if "tag" in field.name else likely.get(field.name)) and rng.random() < 0.8:
        return rng.choice(known)
    if field.name == "count":  # Of loops. More is valid, and only slow.
        return rng.choice((0, 1, 16, 2**32 - 1)[: 4 if rng.random() < 0.02 else 3])
    by_type = {
        FieldDescriptor.CPPTYPE_BOOL: (False, True),
        FieldDescriptor.CPPTYPE_FLOAT: REAL,
        FieldDescriptor.CPPTYPE_STRING: (b"", b"../x"),
    }
    return rng.choice(by_type.get(field.cpp_type, WHOLE))


def fill(message, rng, tags):
    message.SetInParent()
    fields = list(message.DESCRIPTOR.fields)
    for field in rng.sample(fields, len(fields)):
        is_rare = field.name in ("action_render", "end_game")  # Each would cut all else short.
        if rng.random() > (0.02 if is_rare else 0.8):
            continue
        part = getattr(message, field.name)
        try:
            if field.message_type:
                fill(part.add() if field.is_repeated else part, rng, tags)
            elif field.is_repeated:
                part.extend(value_for(field, rng, tags) for _ in range(rng.randrange(4)))
            else:
                setattr(message, field.name, value_for(field, rng, tags))
        except (ValueError, TypeError):
            continue  # The field can't hold that number.


def send_nonsense_everywhere(requests_per_map):
    rng = random.Random(0)
    for map in MAPS:
        status = None
        for _ in range(requests_per_map):
            if status != api.in_game:
                client = playing(map, layers())
                tags = [unit.tag for unit in client.observe().raw_data.units]
            fill(getattr(request := api.Request(), rng.choice(REQUESTS)), rng, tags)
            response = client.session.respond(request)
            assert response.error or response.WhichOneof("response"), request
            status = response.status
            for unit in client.observe().raw_data.units:
                assert 0 <= unit.pos.x <= 96 and 0 <= unit.pos.y <= 96 and unit.health >= 0, request


@pytest.mark.slow
def test_each_gets_an_answer_and_no_kernel_indexes_out_of_bounds():
    code = "from tests.protocol.test_fuzz import *; send_nonsense_everywhere(1000)"
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0
