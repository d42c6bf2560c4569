# One sample a minute. `1x90` is 91 ones, and `0+5x3` is 0 5 10 15.
rule_files: [../../k8s/monitoring/stack/alerts.yml]
evaluation_interval: 1m

tests:
  - name: steps stop after 20 minutes
    interval: 1m
    input_series:
      - &running {series: 'sc2academy_stage_state{run="r", stage="s", state="running"}', values: 1x120}
      - &stopping {series: 'sc2academy_steps_total{run="r", stage="s"}', values: 0+1000x20 20000x100}
    alert_rule_test:
      - {alertname: SC2AcademyStalled, eval_time: 30m, exp_alerts: []}
      - alertname: SC2AcademyStalled
        eval_time: 42m
        exp_alerts: &stalled
          - exp_labels: &critical {run: r, stage: s, severity: critical}
            exp_annotations: {summary: Stage s of r plays no steps.}

  - name: an evaluation may take long, but not for ever
    interval: 1m
    input_series:
      - *running
      - *stopping
      - {series: 'sc2academy_evaluating{run="r", stage="s"}', values: 0x20 1x100}
    alert_rule_test:
      - {alertname: SC2AcademyStalled, eval_time: 70m, exp_alerts: []}
      - {alertname: SC2AcademyStalled, eval_time: 95m, exp_alerts: *stalled}

  - name: the server vanishes
    interval: 1m
    input_series:
      - &gone {series: 'sc2academy_stage_state{run="r", stage="s", state="running", instance="a"}', values: 1x20 stale}
      - &until_gone {series: 'sc2academy_steps_total{run="r", stage="s", instance="a"}', values: 0+1000x20 stale}
    alert_rule_test:
      - {alertname: SC2AcademyStalled, eval_time: 35m, exp_alerts: *stalled}

  - name: another server takes over, finishes and exits
    interval: 1m
    input_series:
      - *gone
      - *until_gone
      - {series: 'sc2academy_stage_state{run="r", stage="s", state="running", instance="b"}', values: _x23 1x16 0 stale}
      - {series: 'sc2academy_stage_state{run="r", stage="s", state="succeeded", instance="b"}', values: _x23 0x16 1 stale}
      - {series: 'sc2academy_steps_total{run="r", stage="s", instance="b"}', values: _x23 20000+1000x17 stale}
    alert_rule_test:
      - {alertname: SC2AcademyStalled, eval_time: 35m, exp_alerts: []}
      - {alertname: SC2AcademyStalled, eval_time: 60m, exp_alerts: []}
      - {alertname: SC2AcademyStalled, eval_time: 101m, exp_alerts: []}

  - name: a finished stage is still exported, and all its figures stand still
    interval: 1m
    input_series:
      - {series: 'sc2academy_stage_state{run="r", stage="s", state="running"}', values: 0x90}
      - {series: 'sc2academy_steps_total{run="r", stage="s"}', values: 1000x90}
      - {series: 'sc2academy_collapsed_evaluations{run="r", stage="s"}', values: 1x90}
      - {series: 'sc2academy_live_actors{run="r", stage="s"}', values: 0x90}
      - &wanted {series: 'sc2academy_wanted_actors{run="r", stage="s"}', values: 8x90}
      - {series: 'sc2academy_checkpoint_timestamp_seconds{run="r", stage="s"}', values: 0x90}
      - &interval {series: 'sc2academy_checkpoint_interval_seconds{run="r", stage="s"}', values: 30x90}
      - {series: 'sc2academy_unsaved_steps{run="r", stage="s"}', values: 5x90}
    alert_rule_test:
      - {alertname: SC2AcademyStalled, eval_time: 80m, exp_alerts: []}
      - {alertname: SC2AcademyCollapsed, eval_time: 80m, exp_alerts: []}
      - {alertname: SC2AcademyActorsMissing, eval_time: 80m, exp_alerts: []}
      - {alertname: SC2AcademyCheckpointOld, eval_time: 80m, exp_alerts: []}

  - name: a collapse, a rollback, and recovery
    interval: 1m
    input_series:
      - *running
      - {series: 'sc2academy_collapsed_evaluations{run="r", stage="s"}', values: 0x9 1x9 0x40}
      - {series: 'sc2academy_rollbacks_total{run="r", stage="s"}', values: 0x19 1x40}
    alert_rule_test:
      - {alertname: SC2AcademyCollapsed, eval_time: 5m, exp_alerts: []}
      - alertname: SC2AcademyCollapsed
        eval_time: 12m
        exp_alerts: &collapsed
          - exp_labels: &warning {run: r, stage: s, severity: warning}
            exp_annotations: {summary: Stage s of r fell far below its best score.}
      - {alertname: SC2AcademyCollapsed, eval_time: 25m, exp_alerts: *collapsed}
      - {alertname: SC2AcademyCollapsed, eval_time: 40m, exp_alerts: []}

  - name: actors start slowly, one is preempted, and then half are lost
    interval: 1m
    input_series:
      - *running
      - *wanted
      - {series: 'sc2academy_live_actors{run="r", stage="s"}', values: 0x6 7x20 4x30}
    alert_rule_test:
      - {alertname: SC2AcademyActorsMissing, eval_time: 6m, exp_alerts: []}
      - {alertname: SC2AcademyActorsMissing, eval_time: 25m, exp_alerts: []}
      - alertname: SC2AcademyActorsMissing
        eval_time: 40m
        exp_alerts:
          - {exp_labels: *warning, exp_annotations: {summary: Stage s of r has 50% of its actors.}}

  - name: a few gradients are dropped, and then a quarter
    interval: 1m
    input_series:
      - {series: 'sc2academy_updates_total{run="r", stage="s"}', values: 0+300x40}
      - {series: 'sc2academy_dropped_gradients_total{run="r", stage="s", reason="stale"}', values: 0+10x19 200+90x20}
      - {series: 'sc2academy_dropped_gradients_total{run="r", stage="s", reason="non_finite"}', values: 0+10x40}
    alert_rule_test:
      - {alertname: SC2AcademyGradientsDropped, eval_time: 18m, exp_alerts: []}
      - alertname: SC2AcademyGradientsDropped
        eval_time: 35m
        exp_alerts:
          - {exp_labels: *warning, exp_annotations: {summary: Stage s of r drops 25% of its gradients.}}

  - name: saving stops after 10 minutes, with nothing to save until the 20th
    interval: 1m
    input_series:
      - *running
      - *interval
      - {series: 'sc2academy_checkpoint_timestamp_seconds{run="r", stage="s"}', values: 0+60x10 600x30}
      - {series: 'sc2academy_unsaved_steps{run="r", stage="s"}', values: 500x9 0x9 500+500x20}
    alert_rule_test:
      - {alertname: SC2AcademyCheckpointOld, eval_time: 9m, exp_alerts: []}
      - {alertname: SC2AcademyCheckpointOld, eval_time: 19m, exp_alerts: []}
      - alertname: SC2AcademyCheckpointOld
        eval_time: 25m
        exp_alerts:
          - {exp_labels: *critical, exp_annotations: {summary: Stage s of r has saved nothing for 15m 0s.}}

  - name: a stage fails, and is resumed half an hour later
    interval: 1m
    input_series:
      - &two_stages {series: 'sc2academy_curriculum_stages{run="r"}', values: 2x11 stale}
      - &unfinished {series: 'sc2academy_stage_state{run="r", stage="s", state="succeeded"}', values: 0x11 stale}
      - {series: 'sc2academy_stage_state{run="r", stage="s", state="running"}', values: 1x10 0 stale _x37 1x30}
      - {series: 'sc2academy_stage_state{run="r", stage="s", state="failed"}', values: 0x10 1 stale}
    alert_rule_test:
      - {alertname: SC2AcademyStageFailed, eval_time: 9m, exp_alerts: []}
      - alertname: SC2AcademyStageFailed
        eval_time: 45m
        exp_alerts:
          - exp_labels: *critical
            exp_annotations: {summary: Stage s of r has failed.}
      - {alertname: SC2AcademyPipelineStuck, eval_time: 45m, exp_alerts: []}
      - {alertname: SC2AcademyStageFailed, eval_time: 55m, exp_alerts: []}

  - name: the second stage never starts
    interval: 1m
    input_series:
      - *two_stages
      - &ending {series: 'sc2academy_stage_state{run="r", stage="s", state="running"}', values: 1x10 0 stale}
      - &finished {series: 'sc2academy_stage_state{run="r", stage="s", state="succeeded"}', values: 0x10 1 stale}
    alert_rule_test:
      - {alertname: SC2AcademyPipelineStuck, eval_time: 35m, exp_alerts: []}
      - alertname: SC2AcademyPipelineStuck
        eval_time: 45m
        exp_alerts: &stuck
          - exp_labels: {run: r, severity: critical}
            exp_annotations: {summary: "r has stages left, and none is training."}

  - name: the only stage succeeds
    interval: 1m
    input_series:
      - {series: 'sc2academy_curriculum_stages{run="r"}', values: 1x11 stale}
      - *ending
      - *finished
    alert_rule_test:
      - {alertname: SC2AcademyPipelineStuck, eval_time: 45m, exp_alerts: []}

  - name: the user stops the run
    interval: 1m
    input_series:
      - *two_stages
      - *ending
      - *unfinished
      - &interrupted {series: 'sc2academy_stage_state{run="r", stage="s", state="interrupted"}', values: 0x10 1 stale}
      - {series: 'sc2academy_stage_stopped{run="r", stage="s"}', values: 0x10 1 stale}
    alert_rule_test:
      - {alertname: SC2AcademyPipelineStuck, eval_time: 45m, exp_alerts: []}

  - name: a step's pod is lost, and is not retried
    interval: 1m
    input_series:
      - *two_stages
      - *ending
      - *unfinished
      - *interrupted
    alert_rule_test:
      - {alertname: SC2AcademyPipelineStuck, eval_time: 45m, exp_alerts: *stuck}
