import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('12-harness-runner', {
  failsAt: ['prompt/persona', 'abilities/sub-agents', 'budget/over', 'gold/model', 'report/failed', 'python/result'],
})

proveLesson('12-harness-runner', {
  wrong: [
    {
      name: 'passes the guardrails as a template',
      edits: { 'in-dsh/prompt.ts': ["literal('guardrails', guardrails)", "guardrails ?? ''"] },
      failsAt: 'prompt/guardrails',
      says: 'braces and all',
    },
    {
      name: 'hides a disabled tool, and lets it run',
      edits: { 'in-dsh/disable-tools.ts': [/ctx\.tools\.guard.*/, ''] },
      failsAt: 'prompt/not-run',
      says: 'ctx.tools.guard',
    },
    {
      name: 'gives every subagent the first persona',
      edits: { 'abilities.ts': ['agent.body', 'harness.subAgents[0].body'] },
      failsAt: 'abilities/sub-agents',
      says: 'its own `persona`',
    },
    {
      name: 'counts characters',
      edits: { 'budget.ts': ['Buffer.byteLength(text)', 'text.length'] },
      failsAt: 'budget/bytes',
      says: 'UTF-16',
    },
    {
      name: 'refuses exactly 24,000 bytes',
      edits: { 'budget.ts': ['total <= BUDGET_BYTES', 'total < BUDGET_BYTES'] },
      failsAt: 'budget/exact',
      says: '24,000 is allowed',
    },
    {
      name: 'knows the task file by its path',
      edits: { 'gold.ts': ['readFileSync(path).equals(readFileSync(task.file))', 'path === task.file'] },
      failsAt: 'gold/workspace',
      says: 'by its content',
    },
    {
      name: 'leaves the whole task beside the workspace',
      edits: {
        'main.ts': [
          '  const began',
          "  writeFileSync(join(scratch, 'task.json'), JSON.stringify(task))\n  const began",
        ],
      },
      failsAt: 'gold/workspace',
      says: 'task.json',
    },
    {
      name: 'puts the gold answer in the result',
      edits: { 'main.ts': ['taskId: task.id,', 'taskId: task.id, ...{ expected: task.gold },'] },
      failsAt: 'gold/trajectory',
      says: 'result.json',
    },
    {
      name: 'takes any turn without an error for a success',
      edits: { 'outcome.ts': ["kind === 'completed'", "kind !== 'error'"] },
      failsAt: 'report/unfinished',
      says: '`completed`',
    },
    {
      name: 'raises on exit code 1',
      edits: { 'runner.py': ['done.returncode == 2', 'done.returncode != 0'] },
      failsAt: 'python/failed',
      says: 'comes with a result',
    },
  ],
})
