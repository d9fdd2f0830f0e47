import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('16-provider', { failsAt: ['streaming/answer', 'calls/run', 'errors/final', 'models/listed'] })

proveLesson('16-provider', {
  wrong: [
    {
      name: 'reads the whole answer first',
      edits: { 'provider.ts': ['of linesOf(response)', 'of await Array.fromAsync(linesOf(response))'] },
      failsAt: 'streaming/streamed',
      says: 'as its line arrives',
    },
    {
      name: 'takes a cut-short answer for a whole one',
      edits: { 'provider.ts': ["length: 'max-tokens'", "length: 'stop'"] },
      failsAt: 'streaming/length',
      says: 'half an answer',
    },
    {
      name: 'gives both calls one index',
      edits: { 'provider.ts': ["index: index++, block: { type: 'tool-call'", "index, block: { type: 'tool-call'"] },
      failsAt: 'calls/run',
      says: '`index` of its own',
    },
    {
      name: 'finishes an answer that just stops',
      edits: {
        'provider.ts': [/throw new LlmError\('Gull stopped.*/, "yield { type: 'finish', reason: { kind: 'stop' } }"],
      },
      failsAt: 'errors/cut',
      says: 'TRANSPORT',
    },
    {
      name: 'leaves the provider out of its list',
      edits: { 'provider.ts': ['({ provider, id', '({ id'] },
      failsAt: 'models/listed',
      says: 'invalid or duplicate',
    },
  ],
})
