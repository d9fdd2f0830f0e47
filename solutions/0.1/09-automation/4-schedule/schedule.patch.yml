- insert:
    - id: schedule
      name: '@deepseek-ai/dsh-schedule'
