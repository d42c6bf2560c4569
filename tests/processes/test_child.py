from sc2academy.processes.child import last_message


def test_a_message_of_several_lines_keeps_its_cause():
    log = "INFO Actor 0 starts.\nStarCraft II is not installed.\n  Unzip it.\n  Or try this.\n"
    assert (
        last_message(log) == "\n  StarCraft II is not installed.\n    Unzip it.\n    Or try this."
    )
    assert last_message("") == ""
