# Prometheus alert rules. Every web server reports the whole installation, so these take the largest
# reading of the job's targets and never their sum. See docs/operate/monitoring.md.
groups:
  - name: belfry
    rules:
      - alert: BelfryServerDown
        expr: up{job="belfry"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer, or cannot reach its database."

      - alert: BelfryNoWorker
        expr: max by (job, queue) (belfry_workers) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No worker reports for the {{ $labels.queue }} queue. Start one, or check Redis."

      - alert: BelfrySendsAreWaiting
        expr: max by (job) (belfry_oldest_send_seconds) > 60
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A send has waited for more than a minute. Run belfry doctor, or add workers.

      - alert: BelfryRefusesSends
        expr: max by (job) (belfry_overload_level) >= 2
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The backlog is so long that less urgent sends get 429. Add workers.

      - alert: BelfrySendsFail
        expr: max by (job) (increase(belfry_send_failures_total{final="true"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A send has failed for good. Read the worker's log, then replay it in the admin.

      - alert: BelfryWorkHasFailed
        expr: max by (job, kind) (belfry_work_failed{kind!~"sends|webhook_calls"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "Some {{ $labels.kind }} have failed. Run belfry doctor, which says where to replay them."

      - alert: BelfryWorkIsWaiting
        expr: max by (job, kind) (belfry_work_oldest_seconds{kind!="sends"}) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Some {{ $labels.kind }} have waited for more than five minutes. Run belfry doctor, or add workers."

      - alert: BelfryNotificationsAreSlow
        expr: histogram_quantile(0.95, max by (job, le) (rate(belfry_notification_latency_seconds_bucket[5m]))) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One send in twenty takes more than five seconds to start arriving.

      - alert: BelfryRedisErrors
        expr: max by (job) (sum by (job, instance) (rate(belfry_redis_errors_total[2m]))) > 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: Calls to Redis fail. Nothing is lost, but delivery is slower.

      - alert: BelfryServerIsFull
        expr: max by (job) (increase(belfry_closes_total{cause="at_capacity"}[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: Sockets are being turned away. Add a web process, or raise BELFRY_MAX_CONNECTIONS.

      - alert: BelfryServerErrors
        expr: >
          max by (job) (sum by (job, instance) (rate(django_http_responses_total_by_status_total{status=~"5.."}[5m]))
          / sum by (job, instance) (rate(django_http_responses_total_by_status_total[5m]))) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: More than one request in a hundred gets a 5xx.

      - alert: BelfryProviderRefusesAccount
        expr: max by (job, channel, reason) (belfry_account_faults) > 0
        labels: {severity: warning}
        annotations:
          summary: "The provider of {{ $labels.channel }} refuses the account: {{ $labels.reason }}. Run belfry doctor."

      - alert: BelfryProviderFails
        expr: >
          max by (job, transport) (sum by (job, instance, transport) (rate(belfry_outbound_calls_total{outcome!="sent"}[15m]))
          / sum by (job, instance, transport) (rate(belfry_outbound_calls_total[15m]))) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Most {{ $labels.transport }} calls fail. The admin shows the reasons."

      - alert: BelfryPeriodicTaskFails
        expr: max by (job) (belfry_failed_chores) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A periodic task, such as retention, keeps failing. belfry doctor names it.
