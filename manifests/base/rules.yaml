# These presets need no permission beyond the Role's. For rules of your own, see
# rules.example.yaml, and ask "podsweep rbac" what they need.
version: 1
presets: [awx, airflow, argo]
