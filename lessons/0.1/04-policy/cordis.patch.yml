# Finished.
- insert:
    - id: gate
      name: ./gate.ts
      config:
        writable: out

# This tool writes files too, with arguments of another shape. What is not mounted needs no gate.
- id: tool-str-replace-editor
  disabled: true
