# PIPELINE DEFINITION
# Name: sc2academy-standard
# Description: Trains StarCraft II agents through a curriculum. The same `out` again resumes.
# Inputs:
#    actor_affinity: dict [Default: {}]
#    actor_annotations: dict [Default: {}]
#    actor_node_selector: dict [Default: {}]
#    actor_priority_class: str [Default: '']
#    actor_resources: dict [Default: {}]
#    actor_tolerations: list [Default: []]
#    actors: int [Default: 0.0]
#    budget_scale: float [Default: 1.0]
#    env: dict [Default: {}]
#    fleet: str [Default: 'kubernetes']
#    game: str [Default: '']
#    image: str
#    image_pull_secrets: list [Default: []]
#    labels: dict [Default: {}]
#    namespace: str [Default: '']
#    out: str
#    seed: int [Default: -1.0]
#    server_affinity: dict [Default: {}]
#    server_annotations: dict [Default: {}]
#    server_node_selector: dict [Default: {}]
#    server_priority_class: str [Default: '']
#    server_resources: dict [Default: {}]
#    server_tolerations: list [Default: []]
#    service_account: str [Default: '']
#    startup_timeout: int [Default: 900.0]
#    use_teachers: bool [Default: True]
components:
  comp-clean-up:
    executorLabel: exec-clean-up
    inputDefinitions:
      parameters:
        fleet:
          parameterType: STRING
        namespace:
          parameterType: STRING
        out:
          parameterType: STRING
        pipeline_run:
          parameterType: STRING
  comp-exit-handler-1:
    dag:
      tasks:
        plan:
          cachingOptions: {}
          componentRef:
            name: comp-plan
          inputs:
            parameters:
              actor_affinity:
                componentInputParameter: pipelinechannel--actor_affinity
              actor_annotations:
                componentInputParameter: pipelinechannel--actor_annotations
              actor_node_selector:
                componentInputParameter: pipelinechannel--actor_node_selector
              actor_priority_class:
                componentInputParameter: pipelinechannel--actor_priority_class
              actor_resources:
                componentInputParameter: pipelinechannel--actor_resources
              actor_tolerations:
                componentInputParameter: pipelinechannel--actor_tolerations
              actors:
                componentInputParameter: pipelinechannel--actors
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              budget_scale:
                componentInputParameter: pipelinechannel--budget_scale
              curriculum:
                runtimeValue:
                  constant: '{"name": "standard", "stages": [{"name": "beacon", "map":
                    "MoveToBeacon", "steps": "300k", "eval_every": "100k", "require":
                    "20"}, {"name": "shards-imitate", "map": "CollectMineralShards",
                    "steps": "600k", "eval_every": "1.5M", "teacher": "scripted",
                    "algorithm": "a3c", "imitation_share": "1", "imitation_fade":
                    "0", "learning_rate_decay": "0.97", "value_coupling": "0"}, {"name":
                    "shards-explore", "map": "CollectMineralShards", "steps": "2.5M",
                    "eval_every": "2.5M", "eval_episodes": "256", "algorithm": "ppo",
                    "ppo_epochs": "1", "ppo_minibatch": "1024", "unroll": "32", "discount":
                    "0.98", "learning_rate": "6e-4", "entropy": "0", "target_balance":
                    "0.006", "target_balance_decay": "1"}, {"name": "shards", "map":
                    "CollectMineralShards", "steps": "5M", "eval_every": "2.5M", "eval_episodes":
                    "256", "algorithm": "ppo", "ppo_epochs": "1", "ppo_minibatch":
                    "2048", "unroll": "32", "discount": "0.985", "learning_rate":
                    "4e-4", "entropy": "0", "target_balance": "0", "target_balance_decay":
                    "0", "games_per_actor": "128", "gae_lambda": "0.85", "value_warmup":
                    "0"}, {"name": "roaches-imitate", "map": "DefeatRoaches", "steps":
                    "600k", "eval_every": "1.5M", "teacher": "scripted", "algorithm":
                    "a3c", "imitation_share": "1", "imitation_fade": "0", "learning_rate_decay":
                    "0.97", "value_coupling": "0", "init_from": "shards-imitate"},
                    {"name": "roaches", "map": "DefeatRoaches", "steps": "4M", "eval_every":
                    "2M", "eval_episodes": "128"}, {"name": "zerglings-imitate", "map":
                    "FindAndDefeatZerglings", "steps": "600k", "eval_every": "1.5M",
                    "teacher": "scripted", "algorithm": "a3c", "imitation_share":
                    "1", "imitation_fade": "0", "learning_rate_decay": "0.97", "value_coupling":
                    "0", "init_from": "roaches-imitate"}, {"name": "zerglings", "map":
                    "FindAndDefeatZerglings", "steps": "600k", "eval_every": "1.5M",
                    "teacher": "scripted", "algorithm": "a3c", "imitation_share":
                    "1", "imitation_fade": "0", "learning_rate_decay": "1", "value_coupling":
                    "0", "games_per_actor": "64", "label_smoothing": "0", "imitation_learning_rate":
                    "8e-4"}, {"name": "banelings-imitate", "map": "DefeatZerglingsAndBanelings",
                    "steps": "400k", "eval_every": "1.5M", "teacher": "scripted",
                    "algorithm": "a3c", "imitation_share": "1", "imitation_fade":
                    "0", "learning_rate_decay": "0.97", "value_coupling": "0", "init_from":
                    "zerglings-imitate"}, {"name": "banelings-explore", "map": "DefeatZerglingsAndBanelings",
                    "steps": "2.2M", "eval_every": "1.1M"}, {"name": "banelings-refine",
                    "map": "DefeatZerglingsAndBanelings", "steps": "1.5M", "eval_every":
                    "1.5M", "eval_episodes": "128", "ppo_epochs": "1", "ppo_minibatch":
                    "1024", "learning_rate": "5e-4", "learning_rate_decay": "1", "entropy":
                    "0", "value_warmup": "0"}, {"name": "banelings", "map": "DefeatZerglingsAndBanelings",
                    "steps": "3M", "eval_every": "3M", "eval_episodes": "128", "ppo_epochs":
                    "1", "ppo_minibatch": "2048", "learning_rate": "6e-4", "learning_rate_decay":
                    "1", "entropy": "0", "value_warmup": "0", "games_per_actor": "64",
                    "discount": "0.997"}, {"name": "mining-imitate", "map": "CollectMineralsAndGas",
                    "steps": "1M", "eval_every": "1.5M", "teacher": "scripted", "algorithm":
                    "a3c", "imitation_share": "1", "imitation_fade": "0", "learning_rate_decay":
                    "0.97", "value_coupling": "0", "init_from": "banelings-imitate"},
                    {"name": "mining", "map": "CollectMineralsAndGas", "steps": "600k",
                    "eval_every": "1.5M", "teacher": "scripted", "algorithm": "a3c",
                    "imitation_share": "1", "imitation_fade": "0", "learning_rate_decay":
                    "1", "value_coupling": "0", "games_per_actor": "64", "label_smoothing":
                    "0", "imitation_learning_rate": "8e-4"}, {"name": "marines", "map":
                    "BuildMarines", "steps": "1.2M", "eval_every": "1.5M", "teacher":
                    "scripted", "algorithm": "a3c", "imitation_share": "1", "imitation_fade":
                    "0", "learning_rate_decay": "0.97", "value_coupling": "0"}, {"name":
                    "simple64-imitate", "map": "Simple64", "steps": "1.5M", "eval_every":
                    "1.5M", "teacher": "scripted", "algorithm": "a3c", "imitation_share":
                    "1", "imitation_fade": "0", "learning_rate_decay": "0.97", "value_coupling":
                    "0", "step_mul": "16", "opponent": "medium"}, {"name": "simple64-terran",
                    "map": "Simple64", "steps": "500k", "eval_every": "1.5M", "teacher":
                    "scripted", "algorithm": "a3c", "imitation_share": "1", "imitation_fade":
                    "0", "learning_rate_decay": "1", "value_coupling": "0", "games_per_actor":
                    "64", "label_smoothing": "0", "imitation_learning_rate": "8e-4",
                    "step_mul": "16", "opponent": "medium"}, {"name": "simple64",
                    "map": "Simple64", "steps": "500k", "eval_every": "1.5M", "teacher":
                    "scripted", "algorithm": "a3c", "imitation_share": "1", "imitation_fade":
                    "0", "learning_rate_decay": "1", "value_coupling": "0", "games_per_actor":
                    "64", "label_smoothing": "0", "imitation_learning_rate": "8e-4",
                    "step_mul": "16", "opponent": "medium", "opponent_race": "random"}]}'
              env:
                componentInputParameter: pipelinechannel--env
              fixed_settings:
                runtimeValue:
                  constant: '{"key_secret":null,"s3_secret":null,"volume_claim":null,"volume_path":"/mnt/runs"}'
              fleet:
                componentInputParameter: pipelinechannel--fleet
              game:
                componentInputParameter: pipelinechannel--game
              image:
                componentInputParameter: pipelinechannel--image
              image_pull_secrets:
                componentInputParameter: pipelinechannel--image_pull_secrets
              labels:
                componentInputParameter: pipelinechannel--labels
              namespace:
                componentInputParameter: pipelinechannel--namespace
              out:
                componentInputParameter: pipelinechannel--out
              pipeline_run:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              seed:
                componentInputParameter: pipelinechannel--seed
              server_affinity:
                componentInputParameter: pipelinechannel--server_affinity
              server_annotations:
                componentInputParameter: pipelinechannel--server_annotations
              server_node_selector:
                componentInputParameter: pipelinechannel--server_node_selector
              server_priority_class:
                componentInputParameter: pipelinechannel--server_priority_class
              server_resources:
                componentInputParameter: pipelinechannel--server_resources
              server_tolerations:
                componentInputParameter: pipelinechannel--server_tolerations
              service_account:
                componentInputParameter: pipelinechannel--service_account
              startup_timeout:
                componentInputParameter: pipelinechannel--startup_timeout
              use_teachers:
                componentInputParameter: pipelinechannel--use_teachers
          taskInfo:
            name: plan
        report:
          cachingOptions: {}
          componentRef:
            name: comp-report
          dependentTasks:
          - plan
          - stage-1-beacon
          - stage-10-banelings-explore
          - stage-11-banelings-refine
          - stage-12-banelings
          - stage-13-mining-imitate
          - stage-14-mining
          - stage-15-marines
          - stage-16-simple64-imitate
          - stage-17-simple64-terran
          - stage-18-simple64
          - stage-2-shards-imitate
          - stage-3-shards-explore
          - stage-4-shards
          - stage-5-roaches-imitate
          - stage-6-roaches
          - stage-7-zerglings-imitate
          - stage-8-zerglings
          - stage-9-banelings-imitate
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          taskInfo:
            name: report
        stage-1-beacon:
          cachingOptions: {}
          componentRef:
            name: comp-stage-1-beacon
          dependentTasks:
          - plan
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: beacon
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: beacon
        stage-10-banelings-explore:
          cachingOptions: {}
          componentRef:
            name: comp-stage-10-banelings-explore
          dependentTasks:
          - plan
          - stage-9-banelings-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-9-banelings-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: banelings-explore
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: banelings-explore
        stage-11-banelings-refine:
          cachingOptions: {}
          componentRef:
            name: comp-stage-11-banelings-refine
          dependentTasks:
          - plan
          - stage-10-banelings-explore
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-10-banelings-explore
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: banelings-refine
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: banelings-refine
        stage-12-banelings:
          cachingOptions: {}
          componentRef:
            name: comp-stage-12-banelings
          dependentTasks:
          - plan
          - stage-11-banelings-refine
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-11-banelings-refine
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: banelings
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: banelings
        stage-13-mining-imitate:
          cachingOptions: {}
          componentRef:
            name: comp-stage-13-mining-imitate
          dependentTasks:
          - plan
          - stage-9-banelings-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-9-banelings-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: mining-imitate
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: mining-imitate
        stage-14-mining:
          cachingOptions: {}
          componentRef:
            name: comp-stage-14-mining
          dependentTasks:
          - plan
          - stage-13-mining-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-13-mining-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: mining
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: mining
        stage-15-marines:
          cachingOptions: {}
          componentRef:
            name: comp-stage-15-marines
          dependentTasks:
          - plan
          - stage-14-mining
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-14-mining
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: marines
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: marines
        stage-16-simple64-imitate:
          cachingOptions: {}
          componentRef:
            name: comp-stage-16-simple64-imitate
          dependentTasks:
          - plan
          - stage-15-marines
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-15-marines
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: simple64-imitate
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: simple64-imitate
        stage-17-simple64-terran:
          cachingOptions: {}
          componentRef:
            name: comp-stage-17-simple64-terran
          dependentTasks:
          - plan
          - stage-16-simple64-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-16-simple64-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: simple64-terran
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: simple64-terran
        stage-18-simple64:
          cachingOptions: {}
          componentRef:
            name: comp-stage-18-simple64
          dependentTasks:
          - plan
          - stage-17-simple64-terran
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-17-simple64-terran
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: simple64
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: simple64
        stage-2-shards-imitate:
          cachingOptions: {}
          componentRef:
            name: comp-stage-2-shards-imitate
          dependentTasks:
          - plan
          - stage-1-beacon
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-1-beacon
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: shards-imitate
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: shards-imitate
        stage-3-shards-explore:
          cachingOptions: {}
          componentRef:
            name: comp-stage-3-shards-explore
          dependentTasks:
          - plan
          - stage-2-shards-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-2-shards-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: shards-explore
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: shards-explore
        stage-4-shards:
          cachingOptions: {}
          componentRef:
            name: comp-stage-4-shards
          dependentTasks:
          - plan
          - stage-3-shards-explore
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-3-shards-explore
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: shards
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: shards
        stage-5-roaches-imitate:
          cachingOptions: {}
          componentRef:
            name: comp-stage-5-roaches-imitate
          dependentTasks:
          - plan
          - stage-2-shards-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-2-shards-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: roaches-imitate
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: roaches-imitate
        stage-6-roaches:
          cachingOptions: {}
          componentRef:
            name: comp-stage-6-roaches
          dependentTasks:
          - plan
          - stage-5-roaches-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-5-roaches-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: roaches
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: roaches
        stage-7-zerglings-imitate:
          cachingOptions: {}
          componentRef:
            name: comp-stage-7-zerglings-imitate
          dependentTasks:
          - plan
          - stage-5-roaches-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-5-roaches-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: zerglings-imitate
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: zerglings-imitate
        stage-8-zerglings:
          cachingOptions: {}
          componentRef:
            name: comp-stage-8-zerglings
          dependentTasks:
          - plan
          - stage-7-zerglings-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-7-zerglings-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: zerglings
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: zerglings
        stage-9-banelings-imitate:
          cachingOptions: {}
          componentRef:
            name: comp-stage-9-banelings-imitate
          dependentTasks:
          - plan
          - stage-7-zerglings-imitate
          inputs:
            artifacts:
              parent:
                taskOutputArtifact:
                  outputArtifactKey: checkpoint
                  producerTask: stage-7-zerglings-imitate
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              launch:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: plan
              name:
                runtimeValue:
                  constant: banelings-imitate
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
          retryPolicy:
            backoffDuration: 10s
            backoffFactor: 2.0
            backoffMaxDuration: 2592000s
            maxRetryCount: 2
          taskInfo:
            name: banelings-imitate
    inputDefinitions:
      parameters:
        pipelinechannel--actor_affinity:
          parameterType: STRUCT
        pipelinechannel--actor_annotations:
          parameterType: STRUCT
        pipelinechannel--actor_node_selector:
          parameterType: STRUCT
        pipelinechannel--actor_priority_class:
          parameterType: STRING
        pipelinechannel--actor_resources:
          parameterType: STRUCT
        pipelinechannel--actor_tolerations:
          parameterType: LIST
        pipelinechannel--actors:
          parameterType: NUMBER_INTEGER
        pipelinechannel--budget_scale:
          parameterType: NUMBER_DOUBLE
        pipelinechannel--env:
          parameterType: STRUCT
        pipelinechannel--fleet:
          parameterType: STRING
        pipelinechannel--game:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--image_pull_secrets:
          parameterType: LIST
        pipelinechannel--labels:
          parameterType: STRUCT
        pipelinechannel--namespace:
          parameterType: STRING
        pipelinechannel--out:
          parameterType: STRING
        pipelinechannel--seed:
          parameterType: NUMBER_INTEGER
        pipelinechannel--server_affinity:
          parameterType: STRUCT
        pipelinechannel--server_annotations:
          parameterType: STRUCT
        pipelinechannel--server_node_selector:
          parameterType: STRUCT
        pipelinechannel--server_priority_class:
          parameterType: STRING
        pipelinechannel--server_resources:
          parameterType: STRUCT
        pipelinechannel--server_tolerations:
          parameterType: LIST
        pipelinechannel--service_account:
          parameterType: STRING
        pipelinechannel--startup_timeout:
          parameterType: NUMBER_INTEGER
        pipelinechannel--use_teachers:
          parameterType: BOOLEAN
  comp-plan:
    executorLabel: exec-plan
    inputDefinitions:
      parameters:
        actor_affinity:
          parameterType: STRUCT
        actor_annotations:
          parameterType: STRUCT
        actor_node_selector:
          parameterType: STRUCT
        actor_priority_class:
          parameterType: STRING
        actor_resources:
          parameterType: STRUCT
        actor_tolerations:
          parameterType: LIST
        actors:
          parameterType: NUMBER_INTEGER
        budget_scale:
          parameterType: NUMBER_DOUBLE
        curriculum:
          parameterType: STRING
        env:
          parameterType: STRUCT
        fixed_settings:
          parameterType: STRING
        fleet:
          parameterType: STRING
        game:
          parameterType: STRING
        image:
          parameterType: STRING
        image_pull_secrets:
          parameterType: LIST
        labels:
          parameterType: STRUCT
        namespace:
          parameterType: STRING
        out:
          parameterType: STRING
        pipeline_run:
          parameterType: STRING
        seed:
          parameterType: NUMBER_INTEGER
        server_affinity:
          parameterType: STRUCT
        server_annotations:
          parameterType: STRUCT
        server_node_selector:
          parameterType: STRUCT
        server_priority_class:
          parameterType: STRING
        server_resources:
          parameterType: STRUCT
        server_tolerations:
          parameterType: LIST
        service_account:
          parameterType: STRING
        startup_timeout:
          parameterType: NUMBER_INTEGER
        use_teachers:
          parameterType: BOOLEAN
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-report:
    executorLabel: exec-report
    inputDefinitions:
      parameters:
        launch:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        report:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
  comp-stage-1-beacon:
    executorLabel: exec-stage-1-beacon
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-10-banelings-explore:
    executorLabel: exec-stage-10-banelings-explore
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-11-banelings-refine:
    executorLabel: exec-stage-11-banelings-refine
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-12-banelings:
    executorLabel: exec-stage-12-banelings
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-13-mining-imitate:
    executorLabel: exec-stage-13-mining-imitate
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-14-mining:
    executorLabel: exec-stage-14-mining
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-15-marines:
    executorLabel: exec-stage-15-marines
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-16-simple64-imitate:
    executorLabel: exec-stage-16-simple64-imitate
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-17-simple64-terran:
    executorLabel: exec-stage-17-simple64-terran
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-18-simple64:
    executorLabel: exec-stage-18-simple64
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-2-shards-imitate:
    executorLabel: exec-stage-2-shards-imitate
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-3-shards-explore:
    executorLabel: exec-stage-3-shards-explore
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-4-shards:
    executorLabel: exec-stage-4-shards
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-5-roaches-imitate:
    executorLabel: exec-stage-5-roaches-imitate
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-6-roaches:
    executorLabel: exec-stage-6-roaches
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-7-zerglings-imitate:
    executorLabel: exec-stage-7-zerglings-imitate
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-8-zerglings:
    executorLabel: exec-stage-8-zerglings
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-stage-9-banelings-imitate:
    executorLabel: exec-stage-9-banelings-imitate
    inputDefinitions:
      artifacts:
        parent:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        launch:
          parameterType: STRING
        name:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        checkpoint:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-clean-up:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - clean_up
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef clean_up(pipeline_run: str, out: str, fleet: str, namespace:\
          \ str) -> None:\n    from sc2academy.kubeflow import steps\n\n    steps.clean_up(pipeline_run,\
          \ out, fleet, namespace)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-plan:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - plan
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef plan(\n    curriculum: str,\n    fixed_settings: str,\n    pipeline_run:\
          \ str,\n    out: str,\n    image: str,\n    game: str,\n    fleet: str,\n\
          \    actors: int,\n    seed: int,\n    budget_scale: float,\n    use_teachers:\
          \ bool,\n    namespace: str,\n    image_pull_secrets: list,\n    service_account:\
          \ str,\n    server_resources: dict,\n    actor_resources: dict,\n    server_node_selector:\
          \ dict,\n    actor_node_selector: dict,\n    server_tolerations: list,\n\
          \    actor_tolerations: list,\n    server_affinity: dict,\n    actor_affinity:\
          \ dict,\n    server_priority_class: str,\n    actor_priority_class: str,\n\
          \    server_annotations: dict,\n    actor_annotations: dict,\n    labels:\
          \ dict,\n    env: dict,\n    startup_timeout: int,\n) -> str:\n    parameters\
          \ = dict(locals())\n    from sc2academy.kubeflow import steps\n\n    return\
          \ steps.plan(**parameters)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-report:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - report
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef report(launch: str, report: Output[HTML]) -> None:\n    from\
          \ sc2academy.kubeflow import steps\n\n    steps.report(launch, report)\n\
          \n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 1.073741824
          resourceCpuRequest: 100m
          resourceMemoryRequest: 1Gi
    exec-stage-1-beacon:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-10-banelings-explore:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-11-banelings-refine:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-12-banelings:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-13-mining-imitate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-14-mining:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-15-marines:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-16-simple64-imitate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-17-simple64-terran:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-18-simple64:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-2-shards-imitate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-3-shards-explore:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-4-shards:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-5-roaches-imitate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-6-roaches:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-7-zerglings-imitate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-8-zerglings:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
    exec-stage-9-banelings-imitate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - stage
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef stage(\n    launch: str,\n    name: str,\n    checkpoint: Output[Model],\n\
          \    metrics: Output[Metrics],\n    summary: Output[Markdown],\n    parent:\
          \ Optional[Input[Model]] = None,  # noqa: UP045\n) -> None:\n    from sc2academy.kubeflow\
          \ import steps\n\n    steps.stage(launch, name, parent, checkpoint, metrics,\
          \ summary)\n\n"
        env:
        - name: SC2ACADEMY_LOG_FORMAT
          value: json
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuRequest: 0.1
          memoryRequest: 0.536870912
          resourceCpuRequest: 100m
          resourceMemoryRequest: 512Mi
pipelineInfo:
  description: Trains StarCraft II agents through a curriculum. The same `out` again
    resumes.
  name: sc2academy-standard
root:
  dag:
    tasks:
      clean-up:
        cachingOptions: {}
        componentRef:
          name: comp-clean-up
        dependentTasks:
        - exit-handler-1
        inputs:
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            fleet:
              componentInputParameter: fleet
            namespace:
              componentInputParameter: namespace
            out:
              componentInputParameter: out
            pipeline_run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            pipelinechannel--image:
              componentInputParameter: image
        taskInfo:
          name: clean-up
        triggerPolicy:
          strategy: ALL_UPSTREAM_TASKS_COMPLETED
      exit-handler-1:
        componentRef:
          name: comp-exit-handler-1
        inputs:
          parameters:
            pipelinechannel--actor_affinity:
              componentInputParameter: actor_affinity
            pipelinechannel--actor_annotations:
              componentInputParameter: actor_annotations
            pipelinechannel--actor_node_selector:
              componentInputParameter: actor_node_selector
            pipelinechannel--actor_priority_class:
              componentInputParameter: actor_priority_class
            pipelinechannel--actor_resources:
              componentInputParameter: actor_resources
            pipelinechannel--actor_tolerations:
              componentInputParameter: actor_tolerations
            pipelinechannel--actors:
              componentInputParameter: actors
            pipelinechannel--budget_scale:
              componentInputParameter: budget_scale
            pipelinechannel--env:
              componentInputParameter: env
            pipelinechannel--fleet:
              componentInputParameter: fleet
            pipelinechannel--game:
              componentInputParameter: game
            pipelinechannel--image:
              componentInputParameter: image
            pipelinechannel--image_pull_secrets:
              componentInputParameter: image_pull_secrets
            pipelinechannel--labels:
              componentInputParameter: labels
            pipelinechannel--namespace:
              componentInputParameter: namespace
            pipelinechannel--out:
              componentInputParameter: out
            pipelinechannel--seed:
              componentInputParameter: seed
            pipelinechannel--server_affinity:
              componentInputParameter: server_affinity
            pipelinechannel--server_annotations:
              componentInputParameter: server_annotations
            pipelinechannel--server_node_selector:
              componentInputParameter: server_node_selector
            pipelinechannel--server_priority_class:
              componentInputParameter: server_priority_class
            pipelinechannel--server_resources:
              componentInputParameter: server_resources
            pipelinechannel--server_tolerations:
              componentInputParameter: server_tolerations
            pipelinechannel--service_account:
              componentInputParameter: service_account
            pipelinechannel--startup_timeout:
              componentInputParameter: startup_timeout
            pipelinechannel--use_teachers:
              componentInputParameter: use_teachers
        taskInfo:
          name: curriculum
  inputDefinitions:
    parameters:
      actor_affinity:
        defaultValue: {}
        description: The same for the actors, who otherwise prefer their server's
          zone.
        isOptional: true
        parameterType: STRUCT
      actor_annotations:
        defaultValue: {}
        description: The same for the actors.
        isOptional: true
        parameterType: STRUCT
      actor_node_selector:
        defaultValue: {}
        description: The same for the actors.
        isOptional: true
        parameterType: STRUCT
      actor_priority_class:
        defaultValue: ''
        description: The same for the actors.
        isOptional: true
        parameterType: STRING
      actor_resources:
        defaultValue: {}
        description: The same for each actor.
        isOptional: true
        parameterType: STRUCT
      actor_tolerations:
        defaultValue: []
        description: The same for the actors.
        isOptional: true
        parameterType: LIST
      actors:
        defaultValue: 0.0
        description: For stages that name no number. 0 leaves it to the curriculum
          or the fleet.
        isOptional: true
        parameterType: NUMBER_INTEGER
      budget_scale:
        defaultValue: 1.0
        description: Multiplies every stage's steps.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      env:
        defaultValue: {}
        description: Environment variables for the pods.
        isOptional: true
        parameterType: STRUCT
      fleet:
        defaultValue: kubernetes
        description: kubernetes for pods, or local for processes inside each step.
        isOptional: true
        parameterType: STRING
      game:
        defaultValue: ''
        description: sim or starcraft, for stages that name none. Empty leaves it
          to the curriculum.
        isOptional: true
        parameterType: STRING
      image:
        description: The image of every step and pod, built from images/.
        parameterType: STRING
      image_pull_secrets:
        defaultValue: []
        description: The names of the pods' pull secrets.
        isOptional: true
        parameterType: LIST
      labels:
        defaultValue: {}
        description: Labels of all that a fleet consists of.
        isOptional: true
        parameterType: STRUCT
      namespace:
        defaultValue: ''
        description: Where the pods run. Empty is where the steps do.
        isOptional: true
        parameterType: STRING
      out:
        description: 'Where the run is kept: gs://BUCKET/RUN or s3://BUCKET/RUN.'
        parameterType: STRING
      seed:
        defaultValue: -1.0
        description: For stages that name none. -1 leaves it to the curriculum.
        isOptional: true
        parameterType: NUMBER_INTEGER
      server_affinity:
        defaultValue: {}
        description: The server's affinity, as in a pod's spec.
        isOptional: true
        parameterType: STRUCT
      server_annotations:
        defaultValue: {}
        description: Annotations of the server's pod.
        isOptional: true
        parameterType: STRUCT
      server_node_selector:
        defaultValue: {}
        description: Labels that the server's node must have.
        isOptional: true
        parameterType: STRUCT
      server_priority_class:
        defaultValue: ''
        description: The name of the server's PriorityClass.
        isOptional: true
        parameterType: STRING
      server_resources:
        defaultValue: {}
        description: Requests and limits. Empty requests what suits each stage.
        isOptional: true
        parameterType: STRUCT
      server_tolerations:
        defaultValue: []
        description: Tolerations, as in a pod's spec.
        isOptional: true
        parameterType: LIST
      service_account:
        defaultValue: ''
        description: The pods' account. Empty is sc2academy-fleet, or else default.
        isOptional: true
        parameterType: STRING
      startup_timeout:
        defaultValue: 900.0
        description: A stage fails after this many seconds without any actor.
        isOptional: true
        parameterType: NUMBER_INTEGER
      use_teachers:
        defaultValue: true
        description: False learns by reinforcement alone, whatever teacher a stage
          names.
        isOptional: true
        parameterType: BOOLEAN
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-clean-up:
          activeDeadlineSeconds: '600'
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-plan:
          activeDeadlineSeconds: '600'
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-report:
          activeDeadlineSeconds: '4200'
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-1-beacon:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-10-banelings-explore:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-11-banelings-refine:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-12-banelings:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-13-mining-imitate:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-14-mining:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-15-marines:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-16-simple64-imitate:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-17-simple64-terran:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-18-simple64:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-2-shards-imitate:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-3-shards-explore:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-4-shards:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-5-roaches-imitate:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-6-roaches:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-7-zerglings-imitate:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-8-zerglings:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
        exec-stage-9-banelings-imitate:
          fieldPathAsEnv:
          - fieldPath: metadata.name
            name: SC2ACADEMY_POD_NAME
          - fieldPath: metadata.uid
            name: SC2ACADEMY_POD_UID
          - fieldPath: metadata.namespace
            name: SC2ACADEMY_POD_NAMESPACE
          podMetadata:
            annotations:
              cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'
# Written by sc2academy compile: 046244862e868c17 046244862e868c17 bca8b8158e84c912
