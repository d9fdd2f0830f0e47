import { call } from '../../support/trials/desk.ts'
import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { searchTrial as trial } from './boot.ts'

const source = 'packages/fs/tool-fs-search/README.md'

export default [
  trial({
    id: 'files/search-paths',
    claim:
      "A search names a file outside the session's folder in full, keeps each file's matches together, and refuses a blank path or filter.",
    source,
    given: { blank: ' ' },
    async act(desk, { blank }) {
      desk.write({ '../search-paths-beside/a': 'tide', a: 'ebb\nebb', b: 'x\nebb' })
      const beside = desk.dsh.workspace.at('search-paths-beside')
      const { calls } = await desk.turn(
        call('glob', { pattern: '*', path: beside }),
        call('glob', { pattern: 'a', path: desk.path }),
        call('grep', { pattern: 'ebb' }),
        call('glob', { pattern: '*', path: blank }),
        call('grep', { pattern: 'a', path: blank }),
        call('grep', { pattern: 'a', include: blank }),
        call('grep', { pattern: 'a', include: '{a,b},c' }),
      )
      return {
        named: [calls[0]?.result === `${beside}/a`, calls[1]?.result],
        grouped: calls[2]?.result?.split('\n\n').toSorted(),
        refused: calls.slice(3).map(({ error, code }) => code ?? error),
      }
    },
    expected: {
      named: [true, 'a'],
      grouped: ['Found 3 matches', 'a\nLine 1: ebb\nLine 2: ebb', 'b\nLine 2: ebb'],
      refused: Array(4).fill(true),
    },
    control: { why: 'They name a file.', given: { blank: 'a' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'files/search-config',
    claim: 'The search tools load only with whole, positive limits and a choice about sampling.',
    source,
    given: { limit: 0 },
    act: actInside(async ({ agent, load, outcome }, { limit }) => {
      const plugin = await load('tool-fs-search' as never)
      const keys = [
        'globMaxResults',
        'grepMaxMatches',
        'grepMaxLineBytes',
        'searchMetaMaxBytes',
        'rawOutputMaxBytes',
        'graceMs',
        'stderrMaxBytes',
        'timeoutMs',
      ]
      const accepted = []
      for (const change of [
        {},
        ...keys.map((key) => ({ [key]: limit })),
        { graceMs: 2 ** 31 },
        { sampleOverCapGlobResults: undefined },
      ]) {
        const fiber = agent.ctx.plugin(plugin, { sampleOverCapGlobResults: false, ...change } as never)
        if ((await outcome(() => fiber)) === 'ok') accepted.push(Object.keys(change))
        await fiber.dispose()
      }
      return { accepted }
    }),
    expected: { accepted: [[]] },
    control: { why: 'The limits are 1.', given: { limit: 1 }, mustFail: ['accepted'] },
  }),

  trial({
    id: 'files/mention-order',
    claim:
      'Among equal matches `@` offers the shorter path, then the earlier, and the closest letters first. Its index stops at `maxEntries`, nearest files first.',
    source: 'packages/context/file-reference-local/README.md',
    needs: ['web'],
    given: { maxEntries: 3 },
    act: actInside(async ({ load, files }, { maxEntries, folder }) => {
      const { WorkspaceFileSearch }: Data = await load('file-reference-local' as never)
      files.mkdirSync(`${folder}/a/skip`, { recursive: true })
      for (const name of ['a/ebb', 'a/skip/ebb', 'ebb-bb', 'ebb-c', 'ebb-d', 'e--b--b', 'e-b-b-longer', 'a/webb'])
        files.writeFileSync(`${folder}/${name}`, '')
      const list = async (query: string, config: object = {}): Promise<string> => {
        const search = new WorkspaceFileSearch(folder, {
          maxResults: 20,
          maxEntries: 99,
          excludedDirectories: ['skip'],
          ...config,
        })
        return (await search.list(query, new AbortController().signal)).map(({ path }: Data) => path).join(' ')
      }
      return {
        ranked: await list('ebb'),
        folders: [await list('', { maxResults: 2 }), await list('a\\w'), await list('a/skip/'), await list('ebb-c/')],
        capped: await list('b', { maxEntries }),
      }
    }),
    expected: {
      ranked: 'a/ebb ebb-c ebb-d ebb-bb a/webb e-b-b-longer e--b--b',
      folders: ['a e--b--b', 'a/webb', '', ''],
      capped: 'e--b--b e-b-b-longer',
    },
    control: { why: 'The index takes one more.', given: { maxEntries: 4 }, mustFail: ['capped'] },
  }),

  trial({
    id: 'files/mention-grammar',
    claim:
      'An `@` mention starts a word, and is quoted if its path has a space. A path with a quote or a control character makes none.',
    source: 'packages/context/file-reference/README.md',
    needs: ['web'],
    given: { address: 'me@sea' },
    act: actInside(async ({ load }, { address }) => {
      const { activeAtToken, formatFileMention }: Data = await load('file-reference' as never)
      const file = (path: string, keepsQuote = false): string => formatFileMention({ path, kind: 'file' }, keepsQuote)
      return {
        typed: ['see @src/a', '@"a b', address, '@a b'].map((line) => activeAtToken(`${line}rest`, line.length)),
        files: [file('a'), file('a b'), file('a', true), file('a"b'), file('a\nb')],
        folders: ['a', 'a b'].map((path) => formatFileMention({ path, kind: 'directory' }, false)),
      }
    }),
    expected: {
      typed: [
        { prefix: '@src/a', query: 'src/a', quoted: false },
        { prefix: '@"a b', query: 'a b', quoted: true },
        null,
        null,
      ],
      files: ['@a', '@"a b"', '@"a"', null, null],
      folders: ['@a/', '@"a b/'],
    },
    control: { why: 'The sign starts a word.', given: { address: 'me @sea' }, mustFail: ['typed'] },
  }),

  trial({
    id: 'files/search-keeps-spaces',
    claim: 'Spaces at the ends of a pattern or path count, and a matching line keeps its own.',
    source,
    given: { pattern: ' ebb ' },
    async act(desk, { pattern }) {
      desk.write({ ' d /a': 'ebb \n ebb\n\t ebb \n', 'd/a': ' ebb ', 'd/ a': '' })
      return {
        told: await desk.told(
          call('grep', { pattern, path: ' d ' }),
          call('glob', { pattern: ' a' }),
          call('glob', { pattern: '*', path: ' d ' }),
        ),
      }
    },
    expected: { told: ['Found 1 match\n\n d /a\nLine 3: \t ebb ', 'd/ a', ' d /a'] },
    control: { why: 'The pattern has no spaces.', given: { pattern: 'ebb' }, mustFail: ['told'] },
  }),

  trial({
    id: 'files/long-search-obeys-hooks',
    claim:
      "When a search finds too much, a `tools/post-execute` listener's context is kept, and its own text is not overwritten.",
    source,
    given: { word: 'Mind the shoal.' },
    act: actInside(async ({ services, agent, files, ctx }, { word, folder }) => {
      const [{ tools }, events]: Data[] = [services, ctx]
      for (let name = 0; name <= 100; name++) files.writeFileSync(`${folder}/${name}`, 'a\na\na')
      const content = [{ type: 'text', text: word }]
      const told = []
      for (const decision of [
        { additionalContexts: [{ id: 'hint', role: 'user', source: { kind: 'lookout' }, content }] },
        { content },
      ]) {
        const stop = events.on('tools/post-execute', async () => ({ kind: 'accept', ...decision }))
        for (const [name, pattern] of [
          ['glob', '*'],
          ['grep', 'a'],
        ]) {
          const result = await tools.execute({
            callId: name,
            name,
            arguments: { pattern },
            agent,
            signal: new AbortController().signal,
          })
          told.push([
            result.content[0].text.replace(/.*(stored at).*/s, '$1'),
            result.additionalContexts?.[0].content[0].text,
          ])
        }
        stop()
      }
      return { told }
    }),
    expected: {
      told: [...Array(2).fill(['stored at', 'Mind the shoal.']), ...Array(2).fill(['Mind the shoal.', null])],
    },
    control: { why: 'The listener says something else.', given: { word: 'Go on.' }, mustFail: ['told'] },
  }),
]
