# An agent that only keeps reminders has no use for the tools of the preset "standard".
- id: agent-preset-registry
  config: { default: minimal }

# TODO 1: insert the package @deepseek-ai/dsh-tool-schedule as the row "schedule-tools".
