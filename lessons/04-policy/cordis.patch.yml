# Finished.
- insert:
    - id: gate
      name: ./gate.ts
      config:
        writable: out

# With this tool the model could move the folder at which its relative paths start, and the gate would not know.
- id: tool-working-directory
  disabled: true
