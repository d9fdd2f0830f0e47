import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { archiveTrial as trial } from './boot.ts'

const source = 'packages/context/session-reference/README.md'

export default [
  trial({
    id: 'session/reference-syntax',
    claim:
      'A mention keeps any label and id, and a bare address counts as one. An address that is not in its one true spelling is refused.',
    source,
    given: { label: 'a]\\b' },
    act: actInside(async ({ load, outcome }, { label }) => {
      const { formatSessionReferenceMention: format, parseSessionReferenceText: parse }: Data = await load(
        'session-reference' as never,
      )
      const address = (json: string): string => `dsh-session:${Buffer.from(json).toString('base64url')}`
      return {
        parsed: parse(`${format({ sessionId: 'é/1', label })}, ${format({ sessionId: 'b' })} and ${address('"c"')}.`),
        refused: await Promise.all(
          [address('1'), address(' "c"'), address('{'), '@[a](dsh-session:)'].map((text) => outcome(() => parse(text))),
        ),
      }
    }),
    expected: {
      parsed: {
        text: '@a]\\b, @b and @c.',
        references: [
          { sessionId: 'é/1', label: 'a]\\b' },
          { sessionId: 'b', label: 'b' },
          { sessionId: 'c', label: 'c' },
        ],
      },
      refused: Array(4).fill('SESSION_REFERENCE_INVALID_REFERENCE'),
    },
    control: { why: 'The label is another.', given: { label: 'a' }, mustFail: ['parsed'] },
  }),

  trial({
    id: 'session/reference-accounts',
    claim: {
      '0.2':
        'A quoted session records how many messages and bytes it lost, and its whole text is stored. A budget that nothing fits, or a cancel, fails it.',
      '0.1':
        'A quoted session records how many messages and bytes it lost. A budget that nothing fits, or a cancel, fails it.',
    },
    source,
    given: { spare: -1 },
    act: actInside(async ({ ctx, services, agent, files, outcome }, { spare }) => {
      const plugin = Object.getPrototypeOf(services.sessionReferenceResolver).constructor
      const quote = async (maxReferenceBytes: number, signal?: AbortSignal): Promise<Data> => {
        const apart = ctx.isolate('sessionReferenceResolver')
        const fiber = await apart.plugin(plugin, { maxReferenceBytes })
        const resolver: Data = apart.get('sessionReferenceResolver')
        const { additionalContext } = await resolver
          .prepare(agent, [], [{ sessionId: 'elder', label: 'Elder' }], signal)
          .finally(() => fiber.dispose())
        const { text } = additionalContext.content[0]
        return {
          text,
          json: /<referenced-sessions>\n\[(.*)\]\n/.exec(text)?.[1],
          ...additionalContext.source.references[0],
        }
      }
      const whole = await quote(9999)
      const [exact, cut] = [await quote(whole.json.length), await quote(whole.json.length + spare)]
      const path = /"locator":"(.*?)"/.exec(cut.text)?.[1]
      const keys = [
        'label',
        'compacted',
        'originalMessages',
        'retainedMessages',
        'omittedMessages',
        'omittedBytes',
        'truncated',
      ]
      return {
        records: [exact, cut].map((one) => keys.map((key) => one[key]).join(' ')),
        stored: [
          exact.text.includes('locator'),
          path && files.readFileSync(path, 'utf8').match(/untrusted|(?<=^### Message ).*|^".*/gm),
        ],
        refused: [await outcome(() => quote(9)), await outcome(() => quote(9999, AbortSignal.abort()))],
      }
    }),
    expected: (line) => ({
      records: ['Elder true 3 3 0 0 false', 'Elder true 3 2 1 38 true'],
      stored: [
        false,
        line.pick({
          '0.2': [
            'untrusted',
            '1: user',
            '"We spoke of drifters."',
            '2: user',
            '"Second about kelp, kelp and more kelp."',
            '3: assistant',
            '"It sways."',
          ],
          '0.1': null,
        }),
      ],
      refused: ['SESSION_REFERENCE_BUDGET_EXCEEDED', 'SESSION_REFERENCE_CANCELLED'],
    }),
    control: { why: 'It fits.', given: { spare: 0 }, mustFail: ['records'] },
  }),

  trial({
    id: 'session/reference-offers',
    claim:
      'A session that is offered for a mention has its folder and date, and one with no folder comes before those of other folders. The limit must be positive.',
    source,
    given: { meta: {} },
    act: actInside(async ({ services: { sessions, sessionReferenceResolver: resolver }, agent, outcome }, { meta }) => {
      const leave = sessions.enter(sessions.prepare('no-folder-orphan' as never, { meta: { createdAt: 1, ...meta } }))
      const offers = await resolver.listCandidates(agent, 'orphan').finally(leave)
      return {
        offers: offers.map(({ sessionId, label, cwd, createdAt }) => [sessionId, label, cwd, createdAt]),
        refused: [
          await outcome(() => resolver.listCandidates(agent, '', 0)),
          await outcome(() => resolver.listCandidates(agent, '', 1, AbortSignal.abort())),
        ],
      }
    }),
    expected: {
      offers: [
        ['no-folder-orphan', 'no-folder-orphan', null, 1],
        ['orphan', 'orphan', '/reef', 50],
      ],
      refused: ['SESSION_REFERENCE_INVALID_REFERENCE', 'SESSION_REFERENCE_CANCELLED'],
    },
    control: { why: 'It has a folder.', given: { meta: { cwd: '/far' } }, mustFail: ['offers'] },
  }),
]
