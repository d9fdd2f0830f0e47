import { call } from '../../support/trials/desk.ts'
import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { fileTrial as trial } from './boot.ts'

export default [
  trial({
    id: 'files/tool-values',
    claim:
      'The values of `write`, `edit` and `read` have the path and the texts. Their cards name the file, and a failed call shows no change.',
    source: 'packages/fs/tool-fs/README.md',
    given: { content: 'one\ntwo' },
    act: actInside(async ({ services, agent }, { content, folder }) => {
      const { tools }: Data = services
      const inputs = { write: { content }, edit: { old_string: 'one', new_string: 'uno' }, read: { offset: 2 } }
      const [values, cards] = [[] as object[], [] as unknown[]]
      for (const [name, more] of Object.entries(inputs)) {
        const input = { file_path: 'a', ...more }
        const result = await tools.execute({
          callId: name,
          name,
          arguments: input,
          agent,
          signal: new AbortController().signal,
        })
        values.push({ ...result.value, path: result.value.path.replace(folder, '.') })
        const { card, locations } = tools.get(name).presentCall(input)
        cards.push([card, locations, tools.get(name).presentResult(input, { ...result, isError: true })])
      }
      return { values, cards }
    }),
    expected: {
      values: [
        { path: './a', operation: 'create', before: null, after: 'one\ntwo' },
        { path: './a', before: 'one\ntwo', after: 'uno\ntwo' },
        { path: './a', offset: 2, lines: [{ number: 2, text: 'two' }], totalLines: 2 },
      ],
      cards: [
        ['diff', [{ path: 'a' }], null],
        ['diff', [{ path: 'a' }], null],
        ['generic', [{ path: 'a', line: 2 }], null],
      ],
    },
    control: { why: 'The text is another.', given: { content: 'one\nthree' }, mustFail: ['values'] },
  }),

  trial({
    id: 'files/escalation-needs-approver',
    claim: 'On a profile with no approval service, a `write` that asks for a wider sandbox writes nothing.',
    source: 'packages/sandbox/sandbox/README.md',
    given: { asking: { sandbox_permissions: 'danger-full-access', justification: 'Needed.' } as object },
    act: async (desk, { asking }) => ({
      outcome: await desk.outcomes(call('write', { file_path: 'a', content: '', ...asking })),
      made: desk.read('a') !== undefined,
    }),
    expected: { outcome: ['error'], made: false },
    control: { why: 'It asks for nothing.', given: { asking: {} }, mustFail: ['outcome', 'made'] },
  }),

  trial({
    id: 'files/tool-config',
    claim: {
      '0.2': 'The file tools load only with whole, positive limits, and each can be switched off alone.',
      '0.1': 'The file tools load only with whole, positive limits, and always together.',
    },
    source: 'packages/fs/tool-fs/README.md',
    given: { limit: 0 },
    act: actInside(async ({ services: { tools }, agent, load, outcome }, { limit }) => {
      const plugin = await load('tool-fs' as never)
      const names = ['read', 'write', 'edit']
      const mount = async (config: object): Promise<string> => {
        const fiber = agent.ctx.plugin(plugin, config as never)
        const result = await outcome(() => fiber, /positive integer/)
        const own = names.filter((name) => tools.get(name, agent) !== tools.get(name))
        await fiber.dispose()
        return result === 'ok' ? own.join(' ') : result
      }
      const [limits, switched] = [[] as string[], [] as string[]]
      for (const key of ['readLimit', 'readMaxLineLength', 'readMaxBytes', 'readStreamMinSize'])
        limits.push(await mount({ [key]: limit }))
      limits.push(await mount({ readLimit: 1.5 }))
      for (const name of names) switched.push(await mount({ [name]: false }))
      return { limits, switched }
    }),
    expected: (line) => ({
      limits: Array(5).fill('positive integer'),
      switched: line.pick({
        '0.2': ['write edit', 'read edit', 'read write'],
        '0.1': Array(3).fill('read write edit'),
      }),
    }),
    control: { why: 'The limits are 1.', given: { limit: 1 }, mustFail: ['limits'] },
  }),
]
