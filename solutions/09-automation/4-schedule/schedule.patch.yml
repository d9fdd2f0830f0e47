# An agent that only keeps reminders has no use for the tools of the preset "standard".
- id: agent-preset-registry
  config: { default: minimal }

- insert:
    - id: schedule-tools
      name: '@deepseek-ai/dsh-tool-schedule'
