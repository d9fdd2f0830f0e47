# Finished. It mounts the provider, and makes one of its models the default.
- insert:
    - id: gull
      name: ./provider.ts
      config:
        url: !!js process.env.GULL_URL

- id: agent-default-model
  config: { provider: gull, model: gull-small }
