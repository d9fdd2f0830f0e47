# What no harness gets, so that a score measures the harness and nothing else.

# Published benchmarks have their answers on the web.
- { id: tool-web, disabled: true }

# An AGENTS.md among a task's files is data, not instructions.
- { id: agent-instructions, disabled: true }

# sub_agents/ is the only way to delegate.
- { id: tool-subagent, disabled: true }
- { id: tool-subagent-fork, disabled: true }
- { id: tool-subagent-control, disabled: true }
- { id: tool-subagent-list-agents, disabled: true }
- { id: tool-workflow, disabled: true }

# A run is one turn, and nobody is there to approve a plan.
- { id: tool-goal, disabled: true }
- { id: plan-mode, disabled: true }

# The adapter for other providers is slow to load.
- { id: llm-pi-ai, disabled: true }

# in-dsh/prompt.ts gives the variable its value.
- id: system-prompt
  config: { personaPrefix: '{{persona}}' }
