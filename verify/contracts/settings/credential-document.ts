// Each trial has a store of its own, on a file in its folder.
import { chmodSync, renameSync, rmSync } from 'node:fs'
import { until } from 'dsh-kit'
import { modeOf } from '../../support/core/modes.ts'
import { notesOf } from '../../support/core/notes.ts'
import { actInside } from '../../support/trials/inside.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial, libraryTrial } from '../model/boot.ts'
import { ownCredentials, returned } from '../model/probes.ts'

const source = 'packages/credentials/credentials-local/README.md'
const FILE = 'keys.yaml'
const TIME_TO_NOTICE_MS = 3000
const TRIES = 5

function put(desk: PluginDesk, text: string, mode = 0o600): void {
  desk.write({ [FILE]: text })
  chmodSync(desk.at(FILE), mode)
}

const withRecord = (record: string, key = 'a/b'): string => `version: 1\nrecords:\n  ${key}: ${record}\n`

export default [
  trial({
    id: 'settings/credential-file-at-start',
    claim:
      'The store does not start on a file that others can use, or that is no mapping, and does not quote or change it. An empty file will do.',
    source,
    given: { modes: [0o644, 0o620, 0o601] },
    async act(desk, { modes }) {
      const start = async (text: string, mode?: number): Promise<string> => {
        put(desk, text, mode)
        const refusal = await ownCredentials(desk).catch(({ message }: Error) => message)
        if (!refusal) return 'started'
        return refusal.includes('hush') || desk.read(FILE) !== text ? 'careless' : 'refused'
      }
      return {
        modes: await inTurn(modes, (mode) => start('KEY: hush\n', mode)),
        texts: await inTurn(['- hush\n', 'hush\n', 'KEY: "hush\n', 'KEY: hush\nKEY: hush\n', 'KEY: [hush]\n'], start),
        empty: await inTurn(['', '# Nothing yet.\n'], start),
      }
    },
    expected: { modes: Array(3).fill('refused'), texts: Array(5).fill('refused'), empty: ['started', 'started'] },
    control: { why: 'The file is private.', given: { modes: [0o600, 0o600, 0o400] }, mustFail: ['modes'] },
  }),

  trial({
    id: 'settings/credential-file-comes-and-goes',
    claim:
      'A credentials file that appears after the start is read, and its values are gone when it is deleted. Each change is announced.',
    source,
    given: { watch: true },
    async act(desk, { watch }) {
      await ownCredentials(desk)
      await desk.ask('credentials.set', 'LATE', 'tide')
      const text = desk.read(FILE) ?? ''
      rmSync(desk.at(FILE))
      await desk.mount('dsh-credentials-local', { path: desk.at(FILE), watch, debounceMs: 10 })
      await desk.plugin(
        [],
        `for (const event of ['credentials/updated', 'credentials/reference-updated']) ctx.on(event, (name) => note('${desk.name}', name))`,
      )
      const after = async (count: number, change: () => void): Promise<unknown> => {
        const isHeard = (): boolean => notesOf(desk.dsh)(desk.name).length >= count
        // The watcher may not be in place yet, so the change is made until it is heard.
        for (let tries = 0; tries < TRIES && !isHeard(); tries++) {
          change()
          await until('news', isHeard, TIME_TO_NOTICE_MS).catch(() => {})
        }
        return (await desk.ask('credentials.resolve', 'LATE'))?.value
      }
      // It is written apart and moved into place, so that no watcher sees it while others can read it.
      const appear = (): void => {
        desk.write({ draft: text })
        chmodSync(desk.at('draft'), 0o600)
        renameSync(desk.at('draft'), desk.at(FILE))
      }
      const values = [await after(1, appear), await after(2, () => rmSync(desk.at(FILE), { force: true }))]
      return { values, heard: notesOf(desk.dsh)(desk.name) }
    },
    expected: { values: ['tide', undefined], heard: ['LATE', 'LATE'] },
    control: { why: 'The file is not watched.', given: { watch: false }, mustFail: ['values', 'heard'] },
  }),

  libraryTrial({
    id: 'settings/credential-record-rules',
    claim:
      'A credentials file is refused for another version, or for a record with a bad name, an unknown kind or field, or an empty key.',
    source,
    needs: ['credential-records'],
    given: {
      texts: [
        withRecord('{ kind: api-key, key: a, env: { A: b } }'),
        'version: 2\n',
        'refs: { A: b }\n',
        'version: 1\nrefs: []\n',
        'version: 1\nrecords: a\n',
        ...['a', 'a/b/c', 'A/b', 'a/1'].map((key) => withRecord('{ kind: api-key }', key)),
        ...['a', '{}', '{ kind: other }', '{ kind: grant }'].map((record) => withRecord(record)),
        ...['payload: .inf', 'payload: 1, key: a'].map((more) => withRecord(`{ kind: grant, ${more} }`)),
        ...["key: ''", 'key: 1', 'payload: 1', 'env: []', "env: { A: '' }", 'env: { a-b: c }'].map((more) =>
          withRecord(`{ kind: api-key, ${more} }`),
        ),
      ],
    },
    act: actInside(async ({ load, outcome }, { texts }: { texts: string[] }) => {
      const { parseCredentialsDocument }: Data = await load('credentials-local' as never)
      const outcomes = await Promise.all(texts.map((text) => outcome(() => parseCredentialsDocument(text, 'keys'))))
      return { taken: texts.filter((_text, index) => outcomes[index] === 'ok') }
    }),
    expected: { taken: [withRecord('{ kind: api-key, key: a, env: { A: b } }')] },
    control: { why: 'The file is another sound one.', given: { texts: ['version: 1\n'] }, mustFail: ['taken'] },
  }),

  trial({
    id: 'settings/credential-records-shared',
    claim:
      "A record is changed on top of what another process wrote, and only records that differ are announced. What JSON can't hold is refused.",
    source,
    needs: ['credential-records'],
    given: { same: '{ x: [1] }' },
    async act(desk, { same }) {
      const file = (payloads: Record<string, string>): string =>
        `version: 1\nmine: 12345678901234567890\nrecords:\n${Object.entries(payloads)
          .map(([id, payload]) => `  # About ${id}.\n  a/${id}: { kind: grant, payload: ${payload} }\n`)
          .join('')}`
      put(desk, file({ first: '1', same: '{ x: [1] }', grown: '{ x: 1 }', listed: '{}', deep: '[[1]]' }))
      await ownCredentials(desk)
      put(desk, file({ first: '2', same, grown: '{ x: 1, y: 2 }', listed: '[]', deep: '[[2]]' }))
      const seen = await returned(
        desk,
        ['credentials'],
        `const { credentials } = ctx, heard = [], loop = []
        loop.push(loop)
        ctx.on('credentials/record-updated', (key) => void heard.push(key.slice(2)))
        const { payload } = await credentials.modifyRecord('a/first', (old) => ({ ...old, payload: old.payload + 1 }))
        const flawed = [...[loop, new Date(), { a: undefined }].map((payload) => ({ kind: 'grant', payload })),
          ...[{ A: '' }, { 'a-b': 'c' }].map((env) => ({ kind: 'api-key', env }))]
        const refused = await Promise.all(flawed.map((record) => code(() => credentials.modifyRecord('a/new', () => record))))
        return { payload, heard, refused }`,
      )
      await desk.ask('credentials.deleteRecord', 'a/first')
      return {
        payload: seen.payload,
        heard: seen.heard,
        refused: seen.refused,
        kept: [desk.read(FILE)?.match(/mine: \d+|(?<=About )\w+/g), modeOf(desk.at(FILE))],
      }
    },
    expected: {
      payload: 3,
      heard: ['first', 'grown', 'listed', 'deep', 'first'],
      refused: Array(5).fill('error'),
      kept: [['mine: 12345678901234567890', 'same', 'grown', 'listed', 'deep'], '600'],
    },
    control: { why: 'One more record differs.', given: { same: '{ x: [2] }' }, mustFail: ['heard'] },
  }),

  trial({
    id: 'settings/stored-key-in-use',
    claim: {
      '0.2': 'A stored API key is sent from the next request on. Without one, nothing is sent and no model is listed.',
      '0.1': 'A stored API key is sent from the next request on. Without one, nothing is sent.',
    },
    source,
    given: { next: 'two' },
    async act(desk, { next }) {
      await ownCredentials(desk)
      const { seen } = await desk.gateway({ apiKeyEnv: 'STORED_KEY' })
      const changes = [['set', 'one'], ['set', next], ['unset']]
      const steps = await inTurn(changes, async ([method, value]) => {
        await desk.ask(`credentials.${method}`, 'STORED_KEY', value)
        return [(await desk.generate()).outcome, (await desk.ask('llm.listModels', desk.route.provider)).length]
      })
      return { steps, sent: seen.map(({ headers }) => `${headers[desk.line.core.stockKeyHeader]}`.split(' ').at(-1)) }
    },
    expected: (line) => ({
      steps: [
        ['stop', 2],
        ['stop', 2],
        ['MISSING_CREDENTIAL', line.pick({ '0.2': 0, '0.1': 2 })],
      ],
      sent: ['one', 'two'],
    }),
    control: { why: 'The key stays.', given: { next: 'one' }, mustFail: ['sent'] },
  }),
]
