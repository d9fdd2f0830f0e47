- insert:
    - id: tides
      name: dsh-tides
