# Anyone can write to a chat bot, so it keeps none of DSH's own tools.

# The shell and the editors. tool-fs also reads, and other users' sessions are files.
# TODO (step 2): disable them.

# The other tools.
- { id: tool-fs-search, disabled: true }
- { id: tool-jobs, disabled: true }
- { id: tool-web, disabled: true }
- { id: tool-skill, disabled: true }
- { id: tool-todo, disabled: true }
- { id: tool-goal, disabled: true }
- { id: tool-ralph, disabled: true }
- { id: tool-workflow, disabled: true }
- { id: tool-subagent, disabled: true }
- { id: tool-subagent-fork, disabled: true }
- { id: tool-subagent-control, disabled: true }
- { id: tool-subagent-list-agents, disabled: true }
- { id: plan-mode, disabled: true }

# An AGENTS.md above the data folder is not meant for the bot.
- { id: agent-instructions, disabled: true }

- id: system-prompt
  config: { persona: '{{persona}}' }

- insert:
    - id: persona
      name: ./persona.ts
      config:
        file: !!js process.env.PERSONA_FILE
    - id: research-tools
      name: ./tools.ts
      config:
        searchUrl: !!js process.env.SEARCH_URL
