- insert:
    - id: buoy
      name: dsh-buoy
