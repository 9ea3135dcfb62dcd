# Any other job of Volcano may run the work again, so its pods stay until it is gone.
version: 1
owners:
  - kind: "*Job.batch.volcano.sh"
