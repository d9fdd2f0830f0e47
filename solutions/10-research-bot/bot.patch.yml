# Anyone can write to a chat bot, so it keeps none of DSH's own tools.

# The shell and the editors. tool-fs also reads, and other users' sessions are files.
- { id: tool-bash, disabled: true }
- { id: tool-pwsh, disabled: true }
- { id: tool-fs, disabled: true }

# The other tools.
- { id: tool-fs-search, disabled: true }
- { id: tool-jobs, disabled: true }
- { id: tool-web, disabled: true }
- { id: tool-skill, disabled: true }
- { id: tool-todo, disabled: true }
- { id: tool-goal, disabled: true }
- { id: tool-working-directory, disabled: true }
- { id: tool-workflow, disabled: true }
- { id: tool-subagent, disabled: true }
- { id: tool-subagent-fork, disabled: true }
- { id: tool-subagent-control, disabled: true }
- { id: tool-subagent-list-agents, disabled: true }
- { id: plan-mode, disabled: true }

# An AGENTS.md above the data folder is not meant for the bot.
- { id: agent-instructions, disabled: true }

# The adapter for other providers is slow to load.
- { id: llm-pi-ai, disabled: true }

- id: system-prompt
  config: { personaPrefix: '{{persona}}' }

- insert:
    - id: persona
      name: ./persona.ts
      config:
        file: !!js process.env.PERSONA_FILE
    - id: research-tools
      name: ./tools.ts
      config:
        searchUrl: !!js process.env.SEARCH_URL
