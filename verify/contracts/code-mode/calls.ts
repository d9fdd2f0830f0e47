import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { outcomeOf } from '../../support/trials/desk.ts'
import { program, programTrial as trial } from './boot.ts'

const source = 'packages/core/tools/README.md'

export default [
  trial({
    id: 'code-mode/value-as-text',
    claim:
      "A program's value is indented for five levels and compact below them. A program with no output is said to have none, and one with a blank description does not run.",
    source,
    given: { description: ' ' },
    async act(desk, { description }) {
      await desk.query('/code-mode')
      const { calls } = await desk.turn(
        program(`return [[[[{ a: [], b: {}, 'c"': { d: [1, 'x"'], e: null } }, false]]]]`),
        program(''),
        program('', { description }),
      )
      return {
        value: calls[0]?.result?.split('\n').slice(3, 11),
        none: calls[1]?.result?.includes('no output'),
        blank: calls.map(outcomeOf)[2],
      }
    },
    expected: {
      value: [
        '      [',
        '        {',
        '          "a": [],',
        '          "b": {},',
        String.raw`          "c\"": {"d":[1,"x\""],"e":null}`,
        '        },',
        '        false',
        '      ]',
      ],
      none: true,
      blank: 'error',
    },
    control: { why: 'It has a description.', given: { description: 'Run' }, mustFail: ['blank'] },
  }),

  trial({
    id: 'code-mode/calls-end-with-program',
    claim:
      "A program's calls are logged under its own, with their arguments and failures. When it returns, a call that it left running is aborted and one that waits never starts.",
    source,
    given: { last: '' },
    async act(desk, { last }) {
      await desk.query('/code-mode')
      await inside(desk, ({ agent }) => {
        const own = agent.ctx as Data
        own.tools.register({
          name: 'linger',
          description: 'Waits to be aborted.',
          parameters: { type: 'object' },
          output: { schema: {}, render: () => [] },
          execute: (_input: unknown, { signal }: Data) =>
            new Promise((resolve) => signal.addEventListener('abort', () => resolve(null))),
        })
        return null
      })
      const { calls, events } = await desk.turn(
        program(`
          const refusal = await tools.typed({ count: 'x' }).catch(({ message }) => message)
          ${last}
          tools.linger({}).catch(() => {})
          tools.write({ file_path: 'late', content: '' }).catch(() => {})
          await new Promise((done) => setImmediate(done))
          return refusal`),
      )
      const logged = events.filter(({ type }) => type.endsWith('-dispatch')).map(({ data }) => data)
      return {
        refusal: /must be an integer/.test(calls[0]?.result ?? ''),
        first: [logged[0]?.name, logged[0]?.arguments, logged[0]?.isError, logged[0]?.parentCallId === calls[0]?.id],
        ids: new Set(logged.map(({ subCallId }) => subCallId)).size === logged.length,
        written: desk.read('late'),
      }
    },
    expected: { refusal: true, first: ['typed', { count: 'x' }, true, true], ids: true, written: undefined },
    control: {
      why: 'The program writes before it lingers.',
      given: { last: `await tools.write({ file_path: 'late', content: '' })` },
      mustFail: ['written'],
    },
  }),

  trial({
    id: 'code-mode/sandbox-change-stops-program',
    claim:
      'A program runs in the folder of its session, is told of a write that the sandbox denied, and is stopped when the sandbox mode changes.',
    source,
    needs: ['sandbox', 'program-limits'],
    given: { mode: 'workspace-write' },
    async act(desk, { mode }) {
      await desk.query('/code-mode')
      await desk.command('/permission read-only')
      await inside(
        desk,
        ({ agent }, next) => {
          agent.ctx.on(
            'tools/result',
            ({ name }) => void (name === 'echo' && (agent.session as Data).append('sandbox/mode', { mode: next })),
          )
          return null
        },
        mode,
      )
      const told = await desk.told(
        program(`console.log(process.cwd() + '/'); (await import('node:fs')).writeFileSync('a', '')`),
        program(`await tools.echo({ text: 'a' }); await tools.echo({ text: 'b' })`),
      )
      return {
        denied: told[0]?.match(/^\.\/$|sandbox: read-only|operation denied/gm),
        stopped: /failed \((\w+)/.exec(told[1] ?? '')?.[1],
      }
    },
    expected: { denied: ['./', 'sandbox: read-only', 'operation denied'], stopped: 'abort' },
    control: { why: 'The mode stays.', given: { mode: 'read-only' }, mustFail: ['stopped'] },
  }),
]
