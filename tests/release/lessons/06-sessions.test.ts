import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('06-sessions', { failsAt: ['rebuild/separate', 'read/turns'] })

proveLesson('06-sessions', {
  wrong: [
    {
      name: 'counts calls that failed',
      edits: { 'expenses.ts': [' && !isError', ''] },
      failsAt: 'rebuild/refused',
      says: 'no error',
    },
    {
      name: 'logs an event type of its own',
      edits: {
        'expenses.ts': [
          'async execute({ cents }) {',
          "async execute({ cents }, { agent }) {\nagent.session.append('expenses/added', { cents })",
        ],
      },
      failsAt: 'rebuild/reopens',
      says: 'event type',
    },
    {
      name: 'takes every ended turn for a completed one',
      edits: { 'summary.ts': [" && data?.reason?.kind === 'completed'", ''] },
      failsAt: 'read/completed',
      says: 'A failed turn',
    },
    {
      name: 'counts a result that is logged twice',
      edits: { 'expenses.ts': ['asked.delete(toolCallId)', ''] },
      failsAt: 'rebuild/once',
      says: 'each call once',
    },
    {
      name: "counts another tool's cents",
      edits: {
        'expenses.ts': [
          [" && event.data.name === 'add_expense'", ''],
          ['(json).cents', '(json).cents ?? 0'],
        ],
      },
      failsAt: 'rebuild/once',
      says: 'every tool',
    },
    {
      name: 'reads session.events',
      edits: { 'expenses.ts': ['agent?.session.snapshotEvents() ?? []', 'agent.session.events'] },
      failsAt: 'rebuild/sum',
      says: /^\S*expenses\.ts:\d+: TypeError[^]*snapshotEvents/,
    },
    {
      name: 'takes whatever is no error for completed',
      edits: { 'summary.ts': ["=== 'completed'", "!== 'error'"] },
      failsAt: 'read/completed',
      says: 'cut off',
    },
  ],
})
