rule_files: [../../deploy/alerts.yml]
tests:
  - name: Two servers that report one backlog raise one alert, once it lasts
    interval: 1m
    input_series:
      - {series: 'belfry_oldest_send_seconds{job="belfry", instance="a"}', values: 40 40 40 40 90x5}
      - {series: 'belfry_oldest_send_seconds{job="belfry", instance="b"}', values: 40 40 40 40 90x5}
    alert_rule_test:
      - {eval_time: 5m, alertname: BelfrySendsAreWaiting, exp_alerts: []}
      - eval_time: 7m
        alertname: BelfrySendsAreWaiting
        exp_alerts:
          - exp_labels: {job: belfry, severity: warning}
            exp_annotations: {summary: "A send has waited for more than a minute. Run belfry doctor, or add workers."}

  - name: Server errors count as a share of all answers
    interval: 1m
    input_series:
      - {series: 'django_http_responses_total_by_status_total{job="belfry", status="200"}', values: 0+1000x30}
      - {series: 'django_http_responses_total_by_status_total{job="belfry", status="503"}', values: 0+5x14 100+50x15}
    alert_rule_test:
      - {eval_time: 14m, alertname: BelfryServerErrors, exp_alerts: []}
      - eval_time: 28m
        alertname: BelfryServerErrors
        exp_alerts:
          - exp_labels: {job: belfry, severity: critical}
            exp_annotations: {summary: More than one request in a hundred gets a 5xx.}

  - name: A provider that refuses the account is named with its reason
    interval: 1m
    input_series:
      - {series: 'belfry_account_faults{job="belfry", channel="email", reason="quota_exceeded"}', values: _ _ 3}
    alert_rule_test:
      - {eval_time: 1m, alertname: BelfryProviderRefusesAccount, exp_alerts: []}
      - eval_time: 2m
        alertname: BelfryProviderRefusesAccount
        exp_alerts:
          - exp_labels: {job: belfry, channel: email, reason: quota_exceeded, severity: warning}
            exp_annotations: {summary: "The provider of email refuses the account: quota_exceeded. Run belfry doctor."}

  - name: Failed work is named by its kind, and a receiver's failures are left to the provider's alert
    interval: 1m
    input_series:
      - {series: 'belfry_work_failed{job="belfry", kind="retractions"}', values: 0 0 1}
      - {series: 'belfry_work_failed{job="belfry", kind="webhook_calls"}', values: 5 5 5}
    alert_rule_test:
      - {eval_time: 1m, alertname: BelfryWorkHasFailed, exp_alerts: []}
      - eval_time: 2m
        alertname: BelfryWorkHasFailed
        exp_alerts:
          - exp_labels: {job: belfry, kind: retractions, severity: warning}
            exp_annotations: {summary: "Some retractions have failed. Run belfry doctor, which says where to replay them."}
