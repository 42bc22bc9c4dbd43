# For Prometheus. The servers' scrape job must be named bearings.
groups:
  - name: bearings-servers
    rules:
      - alert: BearingsNoServer
        expr: absent(up{job="bearings"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No Bearings server answers.
          description: Robots have no pose. If they do, check the token and ca.pem that Prometheus uses.

      - alert: BearingsReplicaDown
        expr: up{job="bearings"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          description: Its robots have moved to the other replicas, if there are any. Its log has the cause.

      - alert: BearingsOverloaded
        expr: |
          sum by (instance) (rate(bearings_stage_seconds_bucket{stage="wait", le="0.05"}[5m]))
            / sum by (instance) (rate(bearings_stage_seconds_count{stage="wait"}[5m])) < 0.99
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of frames wait more than 50 ms on {{ $labels.instance }}.
          description: Give it more cores, or add a replica.

      - alert: BearingsRedisDown
        expr: bearings_redis_up == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot save sessions in Redis."
          description: A robot that must change replica will start afresh. Look for "session store down" in the log.

      - alert: BearingsCallsRefused
        expr: rate(bearings_events_total{event=~"call_refused|access_denied"}[5m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps counting {{ $labels.event }}."
          description: A robot has bad credentials or options, or has met a limit. The log has the cause.

  - name: bearings-models
    rules:
      - alert: BearingsModelRefused
        expr: bearings_model_files_refused > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses a file of the model {{ $labels.model }}."
          description: The old version is served only until the next restart. Look for "model refused" in the log.

      - alert: BearingsReplicasDisagree
        expr: count by (model) (count by (model, version) (bearings_model_info{slot="current"})) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The replicas serve different versions of {{ $labels.model }}.
          description: Give them one models folder, or push the model to each.

  - name: bearings-robots
    rules:
      - alert: BearingsRobotsLost
        expr: |
          sum(bearings_sessions{state=~"searching|coasting|unknown"})
            / sum(bearings_sessions{state!="disconnected"}) > 0.25
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the connected robots are not localized."
          description: The site, its lighting or the model has changed. `bearings sessions` lists the robots.

      - alert: BearingsPosesJump
        expr: |
          sum(increase(bearings_events_total{event="pose_jumped"}[30m]))
            / clamp_min(sum(bearings_sessions{state!="disconnected"}), 1) > 3
        labels: {severity: warning}
        annotations:
          summary: Claimed poses have jumped over three times for each robot in half an hour.
          description: Unless robots are being carried, a claim before or after each jump was wrong. Look at the recordings.

      - alert: BearingsBadFrames
        expr: |
          sum by (outcome) (rate(bearings_frames_total{outcome=~"undecodable|wrong_shape|dark|repeated"}[5m]))
            / scalar(sum(rate(bearings_frames_total[5m]))) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of frames are {{ $labels.outcome }}."
          description: Cameras are covered, frozen or set up wrongly, or the lights are out.
