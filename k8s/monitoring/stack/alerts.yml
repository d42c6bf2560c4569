groups:
  - name: sc2academy
    rules:
      # Several processes may speak for one stage, so every figure is taken as their maximum.
      - record: stage:sc2academy_running:max
        expr: max by (run, stage) (sc2academy_stage_state{state="running"}) == 1

      # A lone actor plays no steps while it evaluates, so an evaluation gets an hour. The last
      # clause is a server that vanished without reporting an end.
      - alert: SC2AcademyStalled
        expr: |
          (
            max by (run, stage) (changes(sc2academy_steps_total[10m])) == 0
              unless max by (run, stage) (sc2academy_evaluating) == 1
            or max by (run, stage) (changes(sc2academy_steps_total[1h])) == 0
          ) and stage:sc2academy_running:max
          or (
            max_over_time(stage:sc2academy_running:max[1h])
              unless stage:sc2academy_running:max
              unless max by (run, stage) (max_over_time(sc2academy_stage_state{state=~"succeeded|failed|interrupted"}[65m])) == 1
          )
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Stage {{ $labels.stage }} of {{ $labels.run }} plays no steps."

      - alert: SC2AcademyStageFailed
        expr: |
          max by (run, stage) (max_over_time(sc2academy_stage_state{state="failed"}[1h])) == 1
            unless stage:sc2academy_running:max
            unless max by (run, stage) (max_over_time(sc2academy_stage_state{state="succeeded"}[1h])) == 1
        labels: {severity: critical}
        annotations:
          summary: "Stage {{ $labels.stage }} of {{ $labels.run }} has failed."

      # A stage's pods go when it ends, so this remembers. One beside it may train for weeks.
      - record: stage:sc2academy_succeeded:max30d
        expr: max by (run, stage) (max_over_time(sc2academy_stage_state{state="succeeded"}[30d]))

      # Stages are left and none trains, yet none has failed or was stopped on purpose.
      - alert: SC2AcademyPipelineStuck
        expr: |
          max by (run) (max_over_time(sc2academy_curriculum_stages[6h]))
            > sum by (run) (stage:sc2academy_succeeded:max30d)
          unless on (run) stage:sc2academy_running:max
          unless on (run) (
            (
              max by (run, stage) (max_over_time(sc2academy_stage_state{state="failed"}[7h])) == 1
                or max by (run, stage) (max_over_time(sc2academy_stage_stopped[7h])) == 1
            ) unless stage:sc2academy_succeeded:max30d == 1
          )
        for: 30m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.run }} has stages left, and none is training."

      - alert: SC2AcademyCollapsed
        expr: |
          (
            max by (run, stage) (sc2academy_collapsed_evaluations) > 0
            or max by (run, stage) (increase(sc2academy_rollbacks_total[15m])) > 0
          ) and stage:sc2academy_running:max
        labels: {severity: warning}
        annotations:
          summary: "Stage {{ $labels.stage }} of {{ $labels.run }} fell far below its best score."

      - alert: SC2AcademyActorsMissing
        expr: |
          max by (run, stage) (sc2academy_live_actors) / max by (run, stage) (sc2academy_wanted_actors) < 0.8
          and stage:sc2academy_running:max
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Stage {{ $labels.stage }} of {{ $labels.run }} has {{ $value | humanizePercentage }} of its actors."

      - record: stage:sc2academy_dropped_gradients:rate5m
        expr: max by (run, stage) (sum without (reason) (rate(sc2academy_dropped_gradients_total[5m])))

      - alert: SC2AcademyGradientsDropped
        expr: |
          stage:sc2academy_dropped_gradients:rate5m
            / (stage:sc2academy_dropped_gradients:rate5m + max by (run, stage) (rate(sc2academy_updates_total[5m])))
            > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Stage {{ $labels.stage }} of {{ $labels.run }} drops {{ $value | humanizePercentage }} of its gradients."

      - alert: SC2AcademyCheckpointOld
        expr: |
          time() - max by (run, stage) (sc2academy_checkpoint_timestamp_seconds)
            > 2 * max by (run, stage) (sc2academy_checkpoint_interval_seconds) + 120
          and max by (run, stage) (sc2academy_unsaved_steps) > 0
          and stage:sc2academy_running:max
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Stage {{ $labels.stage }} of {{ $labels.run }} has saved nothing for {{ $value | humanizeDuration }}."
