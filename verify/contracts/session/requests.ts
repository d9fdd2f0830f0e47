import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { logTrial as trial } from './boot.ts'

const source = 'packages/core/session/README.md'

export default [
  trial({
    id: 'session/latest-request',
    claim:
      "A session knows its latest request's settings and context. Two requests are the same only if their settings, defaults and tools are, in order.",
    source,
    given: { model: 'second' },
    act: actInside(async ({ services, load }, { model }) => {
      const session: Data = services.sessions.prepare()
      const { headerEquals }: Data = await load('session')
      const tools = ['a', 'b'].map((name) => ({ name, description: '', parameters: {} }))
      const header = { config: { provider: 'p', model: 'first', maxTokens: 1 }, tools }
      const latest = [[session.requestHeader(), session.requestContext()]]
      for (const config of [header.config, { ...header.config, model }]) {
        session.append('request/header', {
          header: { config, tools, adapterDefaults: { maxTokens: true } },
          reason: 'change',
        })
        session.append('request/context', { provider: 'p', model: config.model })
        latest.push([session.requestHeader().config.model, session.requestContext().model])
      }
      const changes = [
        {},
        { config: { ...header.config, maxTokens: 2 } },
        ...[{ maxTokens: true }, { reasoningEffort: true }].map((adapterDefaults) => ({ adapterDefaults })),
        ...[tools.toReversed(), [...tools, ...tools], [tools[0], { ...tools[1], description: 'b' }]].map((other) => ({
          tools: other,
        })),
      ]
      const { adapterDefaults, tools: offered } = session.requestHeader()
      return {
        latest,
        kept: [adapterDefaults, offered.length],
        same: changes.map((change) => headerEquals(header, { ...header, ...change })),
      }
    }),
    expected: {
      latest: [
        [null, null],
        ['first', 'first'],
        ['second', 'second'],
      ],
      kept: [{ maxTokens: true }, 2],
      same: [true, ...Array(6).fill(false)],
    },
    control: { why: 'The model stays.', given: { model: 'first' }, mustFail: ['latest'] },
  }),

  trial({
    id: 'session/tool-history',
    claim:
      "A session's first tools stay as declared while others come and go by message. An unannounced or redefined tool, or a new series, starts afresh.",
    source,
    needs: ['tool-history'],
    given: { description: 'Changed.' },
    act: actInside(async ({ services }, { description }) => {
      const session: Data = services.sessions.prepare()
      const seen: string[] = []
      const names = (tools: Data[]): string => tools.map(({ name }) => name).join('')
      const offer = (letters: string, change?: [string, string], more: object = {}, words = ''): void => {
        const tools = [...letters].map((name) => ({ name, description: words, parameters: {} }))
        const { seq } = session.append('request/header', {
          header: { config: { provider: 'p', model: 'm' }, tools },
          reason: 'change',
          ...more,
        })
        if (change) {
          const message = {
            id: `${seq}`,
            role: 'developer',
            source: { kind: 'tools' },
            content: [{ type: `tool-${change[0]}`, toolName: change[1] }],
          }
          session.append(
            'developer/message',
            { message, ...(change[0] === 'addition' && { headerSeq: seq }) },
            { surfaceOp: 'append' },
          )
        }
        const { tools: first, updates } = session.toolHistory()
        seen.push([names(first), ...updates.map(({ additions }: Data) => `+${names(additions)}`)].join(' '))
      }
      offer('a')
      offer('ab', ['addition', 'b'])
      offer('b', ['removal', 'a'])
      offer('c')
      offer('b', undefined, {}, description)
      for (const more of [{ reason: 'series' }, { startsSeries: true }]) {
        offer('bd', ['addition', 'd'], {}, description)
        offer('bd', undefined, more, description)
        offer('b', undefined, more, description)
      }
      return { seen }
    }),
    expected: { seen: ['a', 'a +b', 'a +b +', 'c', 'b', 'b +d', 'bd', 'b', 'b +d', 'bd', 'b'] },
    control: { why: 'No tool is redefined.', given: { description: '' }, mustFail: ['seen'] },
  }),
]
