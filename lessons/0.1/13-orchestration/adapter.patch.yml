# Mounts the adapter, as the service `orchestrator`, on any profile that has ctx.subagents.

# web_search would call a public service.
- { id: tool-web, disabled: true }

# An AGENTS.md above the state folder is not the tenant's.
- { id: agent-instructions, disabled: true }

# The adapter for other providers is slow to load.
- { id: llm-pi-ai, disabled: true }

- insert:
    - id: adapter-credentials
      name: ./adapter/credentials.ts
      config:
        references: !!js JSON.parse(process.env.ADAPTER_CREDENTIALS)
    - id: adapter
      name: ./adapter/plugin.ts
      config: !!js JSON.parse(process.env.ADAPTER_SETTINGS)
