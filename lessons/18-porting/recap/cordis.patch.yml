- insert:
    - id: recap
      name: dsh-recap

- id: system-prompt
  config:
    persona: You own up to your mistakes.
