import { actInside, INSIDE } from '../../support/trials/inside.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/core/agent-loop/README.md'

export default [
  trial({
    id: 'agent/configured',
    claim:
      'An agent in the config of `agent-loop` starts with its options and folder, under its `sessionId` or a fresh id made from its own.',
    source,
    act: actInside(async ({ services, configOf, soon }) => {
      const ours = (): ReturnType<typeof services.agents.list> =>
        services.agents.list().filter(({ id }) => id.startsWith('configured-'))
      await soon(() => ours().length >= (configOf('agent-loop').agents as unknown[]).length)
      const agents = ours().toSorted((a, b) => a.id.localeCompare(b.id))
      return {
        ids: agents.map(({ id }) => id.replace(/[\da-f]{8}-[\da-f-]{27}$/, 'UUID')),
        options: agents.map(({ options }) => [options.provider, options.model, options.maxTokens]),
        folder: agents[1]?.session.header.cwd,
      }
    }),
    expected: {
      ids: ['configured-fresh-session-UUID', 'configured-named'],
      options: [
        ['one', 'small', null],
        ['two', 'large', 77],
      ],
      folder: '/',
    },
    control: { why: 'No agent is configured.', setup: { patches: [INSIDE] }, mustFail: ['ids', 'options', 'folder'] },
  }),

  trial({
    id: 'agent/bad-configured',
    claim: 'The loop does not load with an agent that both names and resumes a session, or with two for one session.',
    source,
    given: { second: 'a' },
    act: actInside(async ({ ctx, services, outcome }, { second }: { second: string }) => {
      const loop = [...services.loader.entries()].find(({ options }) => options.id === 'agent-loop')?.fiber?.runtime
      const named = { id: 'one', sessionId: 'a' }
      const lists = [
        [{ ...named, resumeSessionId: 'b' }],
        [named, { id: 'two', sessionId: second }],
        [named, { id: 'two', resumeSessionId: second }],
      ]
      const refusals = []
      for (const agents of lists) {
        const fiber = ctx.isolate('agentLoop').plugin(loop?.callback as never, { agents } as never)
        refusals.push(await outcome(() => fiber, /mutually exclusive|duplicate exact session/))
        await fiber.dispose()
      }
      return { refusals }
    }),
    expected: { refusals: ['mutually exclusive', 'duplicate exact session', 'duplicate exact session'] },
    control: { why: 'The sessions differ.', given: { second: 'b' }, mustFail: ['refusals'] },
  }),
]
