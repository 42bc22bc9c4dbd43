global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [/etc/prometheus/alerts.yml]

scrape_configs:
  - job_name: bearings
    scheme: https
    # Every certificate from `bearings-server credentials` has this name.
    tls_config: {ca_file: /run/secrets/authority, server_name: localhost}
    authorization: {credentials_file: /run/secrets/prometheus-token}
    static_configs:
      - targets: ["replica-a:8080", "replica-b:8080"]
