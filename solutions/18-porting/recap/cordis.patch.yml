- insert:
    - id: recap
      name: dsh-recap

- id: system-prompt
  config:
    personaPrefix: You own up to your mistakes.
