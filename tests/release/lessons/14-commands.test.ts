import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('14-commands', { failsAt: ['command/listed', 'setting/declared', 'secret/unset'] })

proveLesson('14-commands', {
  wrong: [
    {
      name: 'throws for an unknown harbour',
      edits: { 'tides/index.js': [/return \{ kind: 'error', text: `There.*/, 'throw new Error(harbour)'] },
      failsAt: 'command/unknown',
      says: 'A handler that throws',
    },
    {
      name: 'reads the setting once',
      edits: {
        'tides/index.js': [
          ['config.harbour.get()', 'usual'],
          ['  ctx.commands.register', 'const usual = config.harbour.get()\nctx.commands.register'],
        ],
      },
      failsAt: 'setting/live',
      says: 'in the handler',
    },
    {
      name: 'keeps the key as a plain setting',
      edits: { 'tides/index.js': [".role('secret')", ''] },
      failsAt: 'secret/hidden',
      says: "role('secret')",
    },
    {
      name: "passes on the service's words",
      edits: { 'tides/index.js': ['response.status', 'await response.text()'] },
      failsAt: 'secret/not-quoted',
      says: 'shown and logged',
    },
  ],
})
