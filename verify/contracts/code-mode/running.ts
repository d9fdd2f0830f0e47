import { marks, offered } from '../../support/core/sessions.ts'
import { outcomeOf } from '../../support/trials/desk.ts'
import { echo } from '../agent/boot.ts'
import { program, programTrial as trial } from './boot.ts'

const source = 'packages/core/tools/README.md'

export default [
  trial({
    id: 'code-mode/only-run-code',
    claim:
      'A session in Code Mode is offered only `run_code`, with the other tools as types in its prompt, and cannot call them directly.',
    source,
    given: { line: '/code-mode' },
    async act(desk, { line }) {
      await desk.command(line)
      const { requests, calls } = await desk.turn(echo('a'))
      return {
        offered: offered(requests[0]),
        types: requests[0]?.system.match(/(?<=^ +)(?:count|side|names|lat|nothing|version)\??: .*/gm)?.toSorted(),
        direct: calls.map(outcomeOf),
        neighbour: await desk.neighbour().outcomes(echo('a'), program('')),
      }
    },
    expected: {
      offered: ['run_code'],
      types: [
        'count?: number;',
        'lat: number;',
        'names?: string[];',
        'nothing?: null;',
        'side?: "port" | "starboard";',
        'version?: 2;',
      ],
      direct: ['UNKNOWN_TOOL'],
      neighbour: ['ok', 'UNKNOWN_TOOL'],
    },
    control: { why: 'Code Mode stays off.', given: { line: '/undo' }, mustFail: ['offered', 'types', 'direct'] },
  }),

  trial({
    id: 'code-mode/output',
    claim:
      "A program gets each tool's value, and its calls are logged. The model gets only what it prints and returns, and deferred context.",
    source,
    given: { printed: "'first', 1" },
    async act(desk, { printed }) {
      await desk.query('/code-mode')
      const run = await desk.turn(
        program(`
          const value: unknown = await tools.yielding({ text: 'plain' })
          await tools.echo({ text: '@@inner' })
          await tools.pull({ text: 'defer @@deferred' })
          console.log(${printed})
          console.error('second')
          return value`),
      )
      return {
        told: run.calls[0]?.result,
        sent: marks(run)[1],
        logged: run.nestedCalls.map(({ tool, result }) => `${tool} ${result}`),
      }
    },
    expected: {
      told: `first 1\nsecond\n${JSON.stringify({ a: [1] }, null, 2)}`,
      sent: 'deferred',
      logged: ['yielding {"a":[1]}', 'echo @@inner', 'pull pulled'],
    },
    control: { why: 'The program prints the result.', given: { printed: "'@@inner'" }, mustFail: ['told', 'sent'] },
  }),

  trial({
    id: 'code-mode/rules-still-hold',
    claim:
      "A program's calls meet the same guards, restrictions, schemas and sandbox, and each refusal is an error that it can catch.",
    source,
    given: { banned: 'reef' },
    async act(desk, { banned }) {
      for (const line of ['/code-mode', `/guard ${banned}`, '/restrict {"deny":["dressed"]}']) await desk.query(line)
      await desk.command('/permission read-only')
      const [told = ''] = await desk.told(
        program(`
          const calls = [tools.echo({ text: 'REEF'.toLowerCase() }), tools.typed({ count: 'x' }), tools.write({ file_path: 'a', content: '' })]
          const ends = await Promise.all(calls.map((call) => call.then(() => 'ok', (error) => error.name + ' ' + error.toolName)))
          return [...ends, typeof tools.dressed, typeof tools.run_code].join()`),
      )
      return { ends: told.split('\n')[0]?.split(','), file: desk.read('a') }
    },
    expected: {
      ends: ['ToolCallError echo', 'ToolCallError typed', 'ToolCallError write', 'undefined', 'undefined'],
      file: undefined,
    },
    control: { why: 'The guard minds another word.', given: { banned: 'kraken' }, mustFail: ['ends'] },
  }),

  trial({
    id: 'code-mode/scheduling',
    claim:
      "Of a program's calls, ten concurrency-safe ones run at once and the others in order. One that concludes ends the turn.",
    source,
    given: { lever: 'conclude' },
    async act(desk, { lever }) {
      await desk.query('/code-mode')
      const { calls, requests } = await desk.turn(
        program(`
          const crowd = await Promise.all(Array.from({ length: 12 }, () => tools.muster({ text: '10' })))
          await Promise.all([
            tools.bash({ command: 'sleep 0.1; printf a >> order', description: 'First' }),
            tools.bash({ command: 'printf b >> order', description: 'Second' }),
          ])
          await tools.pull({ text: '${lever}' })
          return Math.max(...crowd.map(Number))`),
      )
      return { atOnce: calls[0]?.result?.split('\n')[0], order: desk.read('order'), requests: requests.length }
    },
    expected: { atOnce: '10', order: 'ab', requests: 1 },
    control: { why: 'No call concludes.', given: { lever: 'none' }, mustFail: ['requests'] },
  }),

  trial({
    id: 'code-mode/failure',
    claim:
      'A program that throws, or returns what JSON would change, gives `CODE_RUN_FAILED` with the cause and what it had printed.',
    source,
    given: { ending: "throw new Error('aground')" },
    async act(desk, { ending }) {
      await desk.query('/code-mode')
      const { calls } = await desk.turn(program(`console.log('sailing'); ${ending}`), program('return [NaN]'))
      return {
        codes: calls.map(outcomeOf),
        told: calls.map(({ result }) => [...new Set(result?.match(/(?<=failed \()[\w-]+|aground|sailing/g))]),
      }
    },
    expected: {
      codes: ['CODE_RUN_FAILED', 'CODE_RUN_FAILED'],
      told: [['exception', 'aground', 'sailing'], ['invalid-output']],
    },
    control: { why: 'The first ends well.', given: { ending: '' }, mustFail: ['codes', 'told'] },
  }),

  trial({
    id: 'code-mode/clean-start',
    claim: "A program sees neither DSH's environment, with its key, nor what an earlier program left behind.",
    source,
    given: { first: '' },
    async act(desk, { first }) {
      await desk.query('/code-mode')
      const look = `${first}; console.log(typeof globalThis.left, Object.keys(process.env).length)`
      const told = await desk.told(program('globalThis.left = 1'), program(look))
      return { seen: told[1]?.split('\n')[0] }
    },
    expected: { seen: 'undefined 0' },
    control: {
      why: 'The program sets both itself.',
      given: { first: "globalThis.left = process.env.A = 'a'" },
      mustFail: ['seen'],
    },
  }),

  trial({
    id: 'code-mode/own-writes',
    claim: {
      '0.2': "What a program writes with Node's own `fs` is confined by the session's sandbox.",
      '0.1': "What a program writes with Node's own `fs` is not confined, even under `read-only`.",
    },
    hazard: { '0.2': undefined, '0.1': 'Treat Code Mode as full access.' },
    source,
    given: { presets: ['read-only', 'workspace-write'], isWritten: true },
    async act(desk, { presets, isWritten }) {
      await desk.query('/code-mode')
      for (const preset of presets) {
        await desk.command(`/permission ${preset}`)
        const path = JSON.stringify(desk.at(preset))
        await desk.turn(program(`if (${isWritten}) (await import('node:fs')).writeFileSync(${path}, '')`))
      }
      return { written: presets.filter((preset) => desk.read(preset) !== undefined) }
    },
    expected: (line) => ({
      written: line.pick({ '0.2': ['workspace-write'], '0.1': ['read-only', 'workspace-write'] }),
    }),
    control: { why: 'The program writes nothing.', given: { isWritten: false }, mustFail: ['written'] },
  }),

  trial({
    id: 'code-mode/cancel',
    claim: 'A cancel ends a program that would never end, and the session goes on.',
    source,
    given: { rest: "await tools.pull({ text: 'cancel' }).catch(() => {}); for (;;);" },
    async act(desk, { rest }) {
      await desk.query('/code-mode')
      const { calls, end } = await desk.turn(program(rest))
      return { turn: [calls[0]?.error, end?.kind], next: (await desk.turn()).final }
    },
    expected: { turn: [true, 'aborted'], next: 'Done.' },
    control: { why: 'The program is empty.', given: { rest: '' }, mustFail: ['turn'] },
  }),

  trial({
    id: 'code-mode/time-limit',
    claim: 'A program has 120 seconds and may ask for 600. One that outlasts its `timeoutMs` is ended.',
    source: 'packages/ptc-runtime/ptc-runtime-node/README.md',
    needs: ['sandbox', 'program-limits'],
    given: { code: 'for (const end = Date.now() + 20_000; Date.now() < end; );', timeoutMs: 50 },
    async act(desk, { code, timeoutMs }) {
      await desk.query('/code-mode')
      const schema = JSON.stringify((await desk.turn()).requests[0]?.tools[0]?.inputSchema)
      // Every trial of a boot acts, even an unsupported one, and a DSH with no limit would sit out the program.
      const programs = schema.includes('timeoutMs') ? [program(code, { timeoutMs }), program('', { timeoutMs: 0 })] : []
      const { calls } = await desk.turn(...programs)
      return {
        limits: schema.match(/\d{4,}/g),
        ends: calls.map((one) => /failed \(([\w-]+)/.exec(one.result ?? '')?.[1] ?? outcomeOf(one)),
      }
    },
    expected: { limits: ['120000', '600000'], ends: ['timeout', 'error'] },
    control: { why: 'The program ends in time.', given: { code: '', timeoutMs: 60_000 }, mustFail: ['ends'] },
  }),

  trial({
    id: 'code-mode/wider-sandbox-needs-approval',
    claim: 'A program that asks for a wider sandbox does not run unless that is approved.',
    source,
    needs: ['sandbox', 'program-limits'],
    async act(desk) {
      await desk.query('/code-mode')
      const code = "(await import('node:fs')).writeFileSync('a', '')"
      const outcomes = await desk.outcomes(
        program(code, { sandbox_permissions: 'danger-full-access', justification: 'To sail' }),
      )
      return { failed: outcomes[0] !== 'ok', ran: desk.read('a') !== undefined }
    },
    expected: { failed: true, ran: false },
    control: { why: 'The user approves.', setup: { approvals: 'allow' }, mustFail: ['failed', 'ran'] },
  }),
]
