name: step_count counts the steps so far
profile: bare
plugins: [./src/index.ts]
task: How far are we?
model:
  - tool: step_count
  - tool: step_count
  - text: Two steps in.
expect:
  calls:
    - { tool: step_count, result: 'Steps: 1' }
    - { tool: step_count, result: 'Steps: 2' }
