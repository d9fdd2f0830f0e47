// The program runtime as a plugin calls it, with limits small enough to reach.
import { INSIDE, inside } from '../../support/trials/inside.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { imageTrial as trial } from '../attachments/pictures.ts'

const source = 'packages/ptc-runtime/ptc-runtime-node/README.md'
const RUNTIME = 'dsh-ptc-runtime-node'
const RETAINING = { executionMode: 'persistent-in-memory' }

interface Step {
  program: string
  owner?: 'other' | 'none'
  timeoutMs?: number
  /** Done first: `release`, or the sandbox mode that the session changes to. */
  before?: string
}

async function mountRuntime(desk: PluginDesk, config: object): Promise<void> {
  const probe = (INSIDE as Data[])[0]?.insert[0].name
  for (const name of ['dsh-subprocess-local', 'dsh-sandbox-local', probe]) await desk.mount(name)
  await desk.mount(RUNTIME, config)
}

/** Runs each program, and gives its value or kind of failure, after what it printed. */
function results(desk: PluginDesk, ...programs: (string | Step)[]): Promise<unknown[]> {
  const steps = programs.map((step) => (typeof step === 'string' ? { program: step } : step))
  return inside(
    desk,
    async ({ services, agent }, given) => {
      const { ptcRuntime, sandboxPolicy } = services as Data
      const stop = { now: new AbortController() }
      const functions = {
        twice: async (n: number) => n * 2,
        stall: () => new Promise(() => {}),
        cancel: async () => stop.now.abort('cancelled') ?? null,
      }
      const owners = { own: agent, other: {}, none: undefined }
      const seen = []
      for (const { program, owner, timeoutMs, before } of given) {
        if (before === 'release') await ptcRuntime.release(agent)
        else if (before) (agent.session as Data).append('sandbox/mode', { mode: before })
        stop.now = new AbortController()
        const { logs, value, error } = await ptcRuntime.run(
          ptcRuntime.resolve({
            program,
            timeoutMs,
            bindings: [{ global: 'host', functions }],
            signal: stop.now.signal,
            stateOwner: owners[owner ?? 'own'],
            sandboxPolicy: sandboxPolicy.resolve({ session: agent.session }),
          }),
        )
        seen.push(error?.kind ?? value ?? logs)
      }
      return seen
    },
    steps as Step[],
  )
}

const SET = 'var kept = 1; kept'
const ASK = 'typeof kept'

export default [
  trial({
    id: 'code-mode/output-limit',
    claim:
      'What a program prints and returns may fill `maxOutputBytes` as JSON, to the byte. More fails, as do too many pending calls and a value that is no JSON.',
    source,
    needs: ['sandbox', 'program-limits'],
    given: { maxOutputBytes: 200 },
    async act(desk, { maxOutputBytes }) {
      await mountRuntime(desk, { maxOutputBytes, maxPendingCalls: 2 })
      const mixed = (pad: number): string =>
        `console.log('a'); console.log('b'); return { a: [1, true, null, [], {}, 'é€🙂\\n"\\u0001'], b: 'x'.repeat(${pad}) }`
      const kinds = async (...programs: string[]): Promise<unknown[]> =>
        (await results(desk, ...programs)).map((result) => (typeof result === 'string' ? result : 'ok'))
      return {
        printed: await kinds(`console.log('é'.repeat(98))`, `console.log('é'.repeat(98) + 'x')`),
        returned: await kinds(mixed(137), mixed(138)),
        calls: await results(
          desk,
          'await host.twice(0); return Promise.all([1, 2].map((n) => host.twice(n)))',
          'await Promise.all([1, 2, 3].map((n) => host.stall(n)))',
        ),
        failures: await kinds('return 1n', 'enum A {}', 'process.exit(3)', `throw new Error('x'.repeat(200))`),
      }
    },
    expected: {
      printed: ['ok', 'output-limit'],
      returned: ['ok', 'output-limit'],
      calls: [[2, 4], 'protocol'],
      failures: ['invalid-output', 'exception', 'worker-exit', 'output-limit'],
    },
    control: { why: 'One more byte is allowed.', given: { maxOutputBytes: 201 }, mustFail: ['printed', 'returned'] },
  }),

  trial({
    id: 'code-mode/retained-variables',
    claim:
      "With `persistent-in-memory`, an owner's variables outlast a call and an exception, and no other owner sees them. The last expression is the value.",
    source,
    needs: ['sandbox', 'program-state'],
    given: { owner: 'other' as Step['owner'] },
    async act(desk, { owner }) {
      await mountRuntime(desk, { ...RETAINING, maxPendingCalls: 2 })
      return {
        values: await results(
          desk,
          'let kept: number = await host.twice(2); kept',
          'await host.twice(kept)',
          `console.log('a', kept)`,
          'await Promise.all([1, 2].map((n) => host.twice(n)))',
        ),
        failures: await results(desk, `kept++; throw new Error('no')`, 'enum A {}', '1n', 'kept'),
        others: await results(desk, { program: ASK, owner }, { program: ASK, owner: 'none' }),
        environment: await results(desk, 'Object.keys(process.env).length'),
      }
    },
    expected: {
      values: [4, 8, ['a 4'], [2, 4]],
      failures: ['exception', 'exception', 'invalid-output', 5],
      others: ['undefined', 'undefined'],
      environment: [0],
    },
    control: { why: 'The same owner asks.', given: { owner: undefined }, mustFail: ['others'] },
  }),

  trial({
    id: 'code-mode/retained-variables-cleared',
    claim:
      'Retained variables are lost on a timeout, a cancel, too much output, too many calls, an exit, a release and a change of sandbox mode. The next program runs, under the new mode.',
    source,
    needs: ['sandbox', 'program-state'],
    given: { mode: 'read-only' },
    async act(desk, { mode }) {
      await mountRuntime(desk, { ...RETAINING, maxOutputBytes: 400, maxPendingCalls: 1 })
      const troubles = [
        { program: 'await host.stall(0)', timeoutMs: 50 },
        'await host.cancel(0); await host.stall(0)',
        `console.log('x'.repeat(400))`,
        'await Promise.all([host.stall(1), host.stall(2)])',
        'process.exit(3)',
      ]
      const again = `var was = ${ASK}; var kept = 1; was`
      const write = `(await import('node:fs')).writeFileSync('made.txt', 'x'); 'written'`
      return {
        troubles: await results(desk, SET, ...troubles.flatMap((trouble) => [trouble, again])),
        released: await results(desk, { program: again, before: 'release' }, write),
        'mode-changed': await results(desk, { program: again, before: mode }, write),
      }
    },
    expected: {
      troubles: [
        1,
        ...['timeout', 'abort', 'output-limit', 'protocol', 'worker-exit'].flatMap((kind) => [kind, 'undefined']),
      ],
      released: ['undefined', 'written'],
      'mode-changed': ['undefined', 'exception'],
    },
    control: { why: 'The mode stays.', given: { mode: 'workspace-write' }, mustFail: ['mode-changed'] },
  }),
]
