# For `promtool test rules`: a healthy fleet raises nothing, and each fault raises its own alert alone.
rule_files: [../../deploy/monitoring/alerts.yml]

tests:
  - name: a healthy fleet with a brief outage, one lost robot and some blank walls
    interval: 1m
    input_series:
      - {series: 'up{job="bearings", instance="a"}', values: 1x40}
      - {series: 'up{job="bearings", instance="b"}', values: 1x26 0x3 1x9}
      - {series: 'bearings_redis_up{instance="a"}', values: 1x29 0 1x9}
      - {series: 'bearings_sessions{state="localized"}', values: 9x40}
      - {series: 'bearings_sessions{state="searching"}', values: 1x40}
      - {series: 'bearings_sessions{state="disconnected"}', values: 50x40}
      - {series: 'bearings_frames_total{outcome="localized"}', values: 0+5000x40}
      - {series: 'bearings_frames_total{outcome="blank"}', values: 0+900x40}
      - {series: 'bearings_frames_total{outcome="dark"}', values: 0+100x40}
      - {series: 'bearings_stage_seconds_bucket{stage="wait", le="0.05"}', values: 0+5990x40}
      - {series: 'bearings_stage_seconds_count{stage="wait"}', values: 0+6000x40}
      - {series: 'bearings_events_total{event="pose_jumped"}', values: 0+0.5x40}
      - {series: 'bearings_events_total{event="access_denied"}', values: 0x27 9x12}
      - {series: 'bearings_model_files_refused{model="site"}', values: 0x40}
      - {series: 'bearings_model_info{instance="a", model="site", slot="current", version="2"}', values: 1x40}
      - {series: 'bearings_model_info{instance="b", model="site", slot="current", version="2"}', values: 1x40}
      - {series: 'bearings_model_info{instance="b", model="site", slot="previous", version="1"}', values: 1x40}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[40m])', eval_time: 40m, exp_samples: []}

  - name: no server is scraped at all
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="BearingsNoServer"}', value: 1}]

  - name: one replica is down
    interval: 1m
    input_series:
      - &up {series: 'up{job="bearings", instance="a"}', values: 1x30}
      - {series: 'up{job="bearings", instance="b"}', values: 0x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="BearingsReplicaDown"}', value: 1}]}

  - name: frames wait
    interval: 1m
    input_series:
      - *up
      - {series: 'bearings_stage_seconds_bucket{stage="wait", le="0.05"}', values: 0+5800x30}
      - {series: 'bearings_stage_seconds_count{stage="wait"}', values: 0+6000x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="BearingsOverloaded"}', value: 1}]}

  - name: Redis is down
    interval: 1m
    input_series:
      - *up
      - {series: 'bearings_redis_up', values: 1x20 0x9}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="BearingsRedisDown"}', value: 1}]}

  - name: a revoked robot keeps trying
    interval: 1m
    input_series:
      - *up
      - {series: 'bearings_events_total{event="access_denied"}', values: 0+12x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="BearingsCallsRefused"}', value: 1}]}

  - name: a model file is corrupt
    interval: 1m
    input_series:
      - *up
      - {series: 'bearings_model_files_refused{model="site"}', values: 0x20 1x9}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="BearingsModelRefused"}', value: 1}]}

  - name: a push reached one replica
    interval: 1m
    input_series:
      - *up
      - {series: 'bearings_model_info{instance="a", model="site", slot="current", version="1"}', values: 1x30}
      - {series: 'bearings_model_info{instance="b", model="site", slot="current", version="2"}', values: 1x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="BearingsReplicasDisagree"}', value: 1}]}

  - name: three robots of ten are lost, and many are switched off
    interval: 1m
    input_series:
      - *up
      - {series: 'bearings_sessions{state="localized"}', values: 7x30}
      - {series: 'bearings_sessions{state="coasting"}', values: 1x30}
      - {series: 'bearings_sessions{state="unknown"}', values: 2x30}
      - {series: 'bearings_sessions{state="disconnected"}', values: 50x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="BearingsRobotsLost"}', value: 1}]}

  - name: poses jump
    interval: 1m
    input_series:
      - *up
      - {series: 'bearings_sessions{state="localized"}', values: 10x30}
      - {series: 'bearings_events_total{event="pose_jumped"}', values: 0+2x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="BearingsPosesJump"}', value: 1}]}

  - name: one camera of ten is frozen
    interval: 1m
    input_series:
      - *up
      - {series: 'bearings_frames_total{outcome="localized"}', values: 0+5400x30}
      - {series: 'bearings_frames_total{outcome="repeated"}', values: 0+600x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="BearingsBadFrames"}', value: 1}]}
