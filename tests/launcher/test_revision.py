"""Resuming with a curriculum that has changed, or with a version whose defaults have."""

import pytest

from sc2academy import launcher
from sc2academy.curriculum import load_curriculum
from sc2academy.launcher.revision import revise
from sc2agent.errors import BadInputError
from sc2agent.runs import Run
from sc2agent.settings import defaults

STAGES = ("done, teacher: scripted", "begun, steps: 2000, entropy: 0.01", "later, steps: 3000")
TAUGHT = "teacher: scripted, imitation_share: 0.5, imitation_fade: 0.5, value_warmup: 0.2"


@pytest.fixture
def edit(project):
    project.train_until("begun", *STAGES)
    return lambda old, new, **options: project.train(
        *(stage.replace(old, new) for stage in STAGES), **options
    )


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("", "", []),
        ("2000", "5000", ["Stage 'begun': steps was 2000, and is now 5000."]),
        ("entropy: 0.01", "entropy: 0.5", ["Stage 'begun': entropy was 0.01, and is now 0.5."]),
        ("3000", "3000, map: Simple64", []),
        ("done", "done, actors: 3, checkpoint_seconds: 5, keep_checkpoints: 9", []),
        ("done", "done, require: 0.5, target: 99", []),
    ],
)
def test_what_spoils_nothing_is_accepted(project, edit, old, new, changes):
    assert edit(old, new) == ["begun", "later"]
    assert project.notices == changes
    assert project.run.plan().stages == load_curriculum(str(project.folder / "c.yaml")).stages


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2000", "2000, lstm: true", "'begun': lstm was False, and is now True.*--redo begun,"),
        ("done", "done, steps: 200", "'done' would train again .* but 'begun' has learned"),
        ("begun", "renamed", "'begun' has begun, but is now missing"),
        ("done", "done, learning_rate: 0.5", "finished, and learning_rate was .*--redo done,"),
        ("done", "done, steps: 50", "finished, and steps was 100, and is now 50"),
        ("done", "done, target: 0.5", "finished, and target was None"),
        ("done", "done, eval_every: 7", "finished, and eval_every was None"),
        (", teacher: scripted", "", "teacher was scripted, and is now None"),
    ],
)
def test_what_would_spoil_past_work_or_pass_it_off_is_refused(project, edit, old, new, message):
    before = project.run.plan()
    with pytest.raises(BadInputError, match=f"(?s){message}"):
        edit(old, new)
    assert project.run.plan() == before and not project.trained


def test_taught_scores_are_not_passed_off_as_untaught(project):
    project.train("a", "b, teacher: scripted", "c, teacher: scripted")
    with pytest.raises(BadInputError, match=r"(?s)'b': use_teachers.*add --redo b, which") as error:
        project.train(use_teachers=False)
    assert "'a'" not in str(error.value)
    assert project.train(use_teachers=False, redo=["b"]) == ["b", "c"]


def test_a_failed_stage_passes_a_lower_gate_but_not_under_other_settings(project):
    project.train("a, require: 9")
    with pytest.raises(BadInputError, match="entropy was"):
        project.train("a, entropy: 0.5")
    project.train("a")
    assert project.shown() == {"a": ("succeeded", 1)}


def test_a_larger_budget_trains_on_with_any_new_hyperparameters(project):
    project.train("a, eval_every: 10")
    assert project.train("a, eval_every: 10, entropy: 0.5", scale=2) == ["a"]
    assert project.run.stage("a").settings().entropy == 0.5
    assert project.train(scale=2) == []


def test_a_larger_budget_can_be_taken_back_but_only_with_the_edits_that_came_with_it(project):
    project.train(f"a, {TAUGHT}")
    project.write(f"a, {TAUGHT}, steps: 200, entropy: 0.5")
    launcher.adopt(load_curriculum(str(project.folder / "c.yaml")), project.run, project, project)
    with pytest.raises(BadInputError, match="entropy was"):
        project.train(f"a, {TAUGHT}, entropy: 0.5")
    assert project.train(f"a, {TAUGHT}") == []
    assert project.run.plan().stages[0].imitation_steps == 50


@pytest.fixture
def upgrade(monkeypatch):
    rows = [
        ({}, {"screen": 9, "discount": 0.5, "entropy": 0.25, "optimizer": "rmsprop"}),
        ({"optimizer": ("rmsprop",)}, {"clip_norm": 7}),
    ]
    return lambda: monkeypatch.setattr(defaults, "DEFAULTS", [*defaults.DEFAULTS, *rows])


def test_a_begun_stage_keeps_the_defaults_that_it_began_with(project, edit, upgrade):
    before = project.run.plan().stages
    upgrade()
    assert edit("", "") == ["begun", "later"] and not project.notices
    done, begun, later = project.run.plan().stages
    assert (done, begun) == before[:2] and (later.screen, later.discount) == ((9, 9), 0.5)


def test_writing_down_what_a_stage_was_trained_with_is_no_edit(project, edit, upgrade):
    before = project.run.plan().stages[0]
    upgrade()
    edit("done", f"done, optimizer: adam, discount: {before.discount}")
    assert project.run.plan().stages[0] == before


def test_writing_down_a_new_default_is_an_edit(edit, upgrade):
    upgrade()
    with pytest.raises(BadInputError, match="discount was"):
        edit("done", "done, discount: 0.5")


def test_removing_a_key_is_an_edit(project, edit, upgrade):
    upgrade()
    edit(", entropy: 0.01", "")
    assert project.notices == ["Stage 'begun': entropy was 0.01, and is now 0.25."]


def test_an_edit_brings_the_defaults_that_go_with_it(project, edit):
    edit("2000", "2000, exploration: epsilon_greedy")
    assert project.run.stage("begun").settings().epsilon == 0.1


def test_a_finished_run_of_the_first_release_has_nothing_left_to_do(released, upgrade):
    before = released.run.storage.read("run.json")
    upgrade()
    assert released.train() == [] and not released.notices
    assert released.run.storage.read("run.json") == before


def test_a_key_without_effect_that_a_run_was_stored_with_may_stay_or_go(project):
    project.train("a")

    def as_once_accepted(plan):
        plan["stages"][0] |= {"reward": "win_loss", "imitation_fade": 0.1}
        plan["given"]["a"] += ["reward", "imitation_fade"]

    project.edit_json("run.json", as_once_accepted)
    assert project.train("a, reward: win_loss, imitation_fade: 0.1") == []
    assert project.train("a") == []


def phases(stage):
    fade_begins = (1 - stage.imitation_fade) * stage.imitation_steps
    return [round(fade_begins), stage.imitation_steps, round(stage.value_warmup * stage.steps)]


def test_phases_stay_put_whenever_the_budget_is_raised(project):
    for steps in (1000, 4000, 4000, 7777):
        project.train(f"a, {TAUGHT}, steps: {steps}")
        launched = project.run.stage("a").settings()
        assert (launched.steps, phases(launched)) == (steps, [250, 500, 200])


@pytest.mark.parametrize(("steps", "ends"), [(800, [250, 500, 200]), (400, [250, 400, 200])])
def test_phases_stay_put_when_the_budget_is_lowered(project, steps, ends):
    project.train_until("a", f"a, {TAUGHT}, steps: 1000")
    project.train(f"a, {TAUGHT}, steps: {steps}")
    assert phases(project.run.stage("a").settings()) == ends


def test_a_share_that_is_edited_with_the_budget_is_one_of_the_new_budget(project):
    project.train(f"a, {TAUGHT}, steps: 1000")
    project.train(f"a, {TAUGHT.replace('share: 0.5', 'share: 0.75')}, steps: 4000")
    assert phases(project.run.stage("a").settings()) == [1500, 3000, 200]


def test_the_phases_of_a_stored_populations_members_stay_put(released):
    def with_phases(plan):
        plan["stages"][1] |= {"teacher": "scripted", "value_warmup": 0.25}
        plan["given"]["league"] += ["teacher", "value_warmup"]

    released.edit_json("run.json", with_phases)
    path = released.folder / "c.yaml"
    keys = "steps: 128, teacher: scripted, value_warmup: 0.25"
    path.write_text(path.read_text().replace("steps: 32", keys))
    run = Run(released.run.location)
    [league] = revise(run, run.plan(), load_curriculum(str(path))).to_train
    member = league.model_copy(update={"steps": league.steps_per_member})
    assert (member.steps, phases(member)) == (64, [4, 8, 4])
