import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('09-automation', {
  failsAt: [
    'shell/piped',
    'sdk/own-home',
    'python/own-home',
    'schedule/mounted',
    'webhook/signed',
    'doors/prompted',
    'operating/timeout',
  ],
})

proveLesson('09-automation', {
  wrong: [
    {
      name: 'pairs each result with the newest call',
      edits: { '1-shell/report.ts': [/event\.callId/g, "'newest'"] },
      failsAt: 'shell/paired',
      says: 'by callId',
    },
    {
      name: 'tests the exit code of a pipeline',
      edits: { '1-shell/ask.sh': ['"${flags[@]}")', '"${flags[@]}" | cat)'] },
      failsAt: 'shell/failure',
      says: 'its last command',
    },
    {
      name: 'takes any finalResponse for a success',
      edits: { '2-sdk/count.ts': ["reason?.kind === 'completed'", 'result.finalResponse'] },
      failsAt: 'sdk/turn-end',
      says: 'Read turn/end',
    },
    {
      name: 'exits before the finally block',
      edits: { '2-sdk/count.ts': ['process.exitCode = exitCode', 'process.exit(exitCode)'] },
      failsAt: 'sdk/closed',
      says: 'process.exit() skips',
    },
    {
      name: 'takes the first answer after the prompt',
      edits: { '2-sdk/answer-to.ts': ['.findLast(', '.find('] },
      failsAt: 'sdk/tied',
      says: 'the last assistant/message',
    },
    {
      name: 'takes whatever is no error for completed',
      edits: { '2-sdk/count.ts': ["=== 'completed'", "!== 'error'"] },
      failsAt: 'sdk/turn-end',
      says: 'ran out of tokens',
    },
    {
      name: 'leaves its home behind',
      edits: { '2-sdk/count.ts': [/rmSync\(home.*/, ''] },
      failsAt: 'sdk/closed',
      says: 'delete the temporary home',
    },
    {
      name: 'names the patch by a relative path',
      edits: { '2-sdk/count.ts': [/join\(import.meta.dirname, [^)]*\)/, "'lib/word-count.patch.yml'"] },
      failsAt: 'sdk/own-home',
      says: 'import.meta.dirname',
    },
    {
      name: 'resumes by running with the id',
      edits: { '3-python/turn.py': ['resume_session(', 'start_session('] },
      failsAt: 'python/resumed',
      says: 'stored already',
    },
    {
      name: 'takes any finish_reason but error for a success',
      edits: { '3-python/turn.py': ['!= "completed"', '== "error"'] },
      failsAt: 'python/failure',
      says: 'max-tokens',
    },
    {
      name: "leaves a package's name unquoted",
      edits: { '4-schedule/schedule.patch.yml': [/'/g, ''] },
      failsAt: 'schedule/mounted',
      says: /schedule\.patch\.yml:7: .*@.*in quotes/,
    },
    {
      name: 'takes 0 for nothing yet',
      edits: { '4-schedule/wait.ts': ['value !== undefined', 'value'] },
      failsAt: 'schedule/waits',
      says: 'are answers',
    },
    {
      name: 'goes on looking after it has rejected',
      edits: {
        '4-schedule/wait.ts': [
          /for \(;;\)[^]*\} finally/,
          `const loop = async () => { for (;;) { const value = await look(); if (value !== undefined) return value; await pause(PAUSE_MS) } }
return await Promise.race([deadline, loop()]) } finally`,
        ],
      },
      failsAt: 'schedule/deadline',
      says: 'End the loop itself',
    },
    {
      name: 'never makes seenFolder, and takes each error for "seen"',
      edits: {
        '5-webhook/rule.ts': [
          [/mkdirSync\(folder.*/, ''],
          ['throw error', 'return false'],
        ],
      },
      failsAt: 'webhook/filtered',
      says: 'seenFolder does not exist',
    },
    {
      name: 'counts attempts',
      edits: {
        '4-schedule/wait.ts': [
          /let timer[^]*/,
          `for (let attempt = 0; attempt < timeoutMs / PAUSE_MS; attempt++) {
            const value = await look()
            if (value !== undefined) return value
            await pause(PAUSE_MS + 5)
          }
          throw new Error('nothing came') }`,
        ],
      },
      failsAt: 'schedule/deadline',
      says: 'a count of attempts',
    },
    {
      name: 'reads the clock only between looks',
      edits: {
        '4-schedule/wait.ts': ['await Promise.race([deadline, look()])', '(deadline.catch(() => {}), await look())'],
      },
      failsAt: 'schedule/deadline',
      says: 'if a look hangs',
    },
    {
      name: 'remembers deliveries in memory',
      edits: {
        '5-webhook/rule.ts': [
          ['export const name', 'const seen = new Set()\nexport const name'],
          ['!claim(seenFolder, deliveryId)', 'seen.has(deliveryId) || !seen.add(deliveryId)'],
        ],
      },
      failsAt: 'webhook/restart',
      says: 'lost in a restart',
    },
    {
      name: 'names a preset that does not exist',
      edits: { '5-webhook/rule.ts': ["'read-only'", "'readonly'"] },
      failsAt: 'webhook/filtered',
      says: /your rule failed: .*readonly/,
    },
    {
      name: 'blocks with exit code 1',
      edits: { '6-doors/protect-env.ts': ['exitCode = 2', 'exitCode = 1'] },
      failsAt: 'doors/blocked',
      says: 'Only exit code 2',
    },
    {
      name: 'hides tools, with no guard',
      edits: { '7-operating/tool-scope.ts': [/ctx\.tools\.guard.*/, ''] },
      failsAt: 'operating/scoped',
      says: 'Add a guard',
    },
    {
      name: 'scrubs only the text for the model',
      edits: { '7-operating/scrub.ts': ['if (result.isError) ', ''] },
      failsAt: 'operating/clean-log',
      says: 'Replace the `value`',
    },
    {
      name: 'pins a preset that still asks',
      edits: { '7-operating/bar.patch.yml': ['approval: never', 'approval: ask'] },
      failsAt: 'operating/preset',
      says: 'one yes widens',
    },
  ],
})
