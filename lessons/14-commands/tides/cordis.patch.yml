# The row's id is also the name of its settings.
- insert:
    - id: tides
      name: dsh-tides
