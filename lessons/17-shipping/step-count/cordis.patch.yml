- insert:
    - id: step-count
      name: dsh-step-count
