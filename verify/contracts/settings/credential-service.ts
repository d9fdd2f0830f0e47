import { actInside } from '../../support/trials/inside.ts'
import { settingsTrial as trial } from './boot.ts'

const source = 'packages/credentials/credentials-local/README.md'

export default [
  trial({
    id: 'settings/credential-sources',
    claim: {
      '0.2':
        'A credential is described by its source and never its value. An empty variable is none, and one in the environment can be overridden.',
      '0.1':
        'A credential is described by its source and never its value. An empty variable is none, and one in the environment cannot be saved over.',
    },
    source,
    act: actInside(async ({ services: { credentials }, outcome }) => {
      const names = ['FROM_SHELL', 'FROM_FILE', 'FROM_PROJECT', 'FROM_HOME', 'BLANK', 'NOWHERE'] as never[]
      return {
        described: await Promise.all(names.map((name) => credentials.describe(name))),
        resolved: await Promise.all(names.map(async (name) => (await credentials.resolve(name))?.source)),
        savedOver: await outcome(() => credentials.set('FROM_SHELL' as never, 'mine'), /shadowed/),
      }
    }),
    expected(line) {
      const sources = ['env', 'file', 'project-env', 'user-env', 'user-env']
      const isWritable = (from: string): boolean => from !== 'env' || line.pick({ '0.2': true, '0.1': false })
      return {
        described: [
          ...sources.map((from) => ({ configured: true, source: from, writable: isWritable(from) })),
          { configured: false, writable: true },
        ],
        resolved: [...sources, null],
        savedOver: line.pick({ '0.2': 'ok', '0.1': 'shadowed' }),
      }
    },
    control: { why: 'The environment has none.', setup: { env: {} }, mustFail: ['described', 'resolved'] },
  }),

  trial({
    id: 'settings/credential-file-of-0.1',
    claim: {
      '0.2':
        'The credentials file of DSH 0.1 is rewritten under `version: 1` at the first start, with its values, comments and mode.',
      '0.1': 'A credentials file that is there at the start is read, and left as it is.',
    },
    source,
    given: { name: 'FROM_FILE' },
    act: actInside(async ({ services: { credentials }, files }, { name, home }) => {
      const path = `${home}/.credentials.yaml`
      return {
        value: (await credentials.resolve(name as never))?.value,
        lines: files.readFileSync(path, 'utf8').match(/^(?:version.*|refs:|\s*# Mine\.|\s*FROM_FILE)/gm),
        mode: files.statSync(path).mode.toString(8).slice(-3),
      }
    }),
    expected: (line) => ({
      value: 'a: b',
      lines: line.pick({ '0.2': ['version: 1', 'refs:', '  # Mine.', '  FROM_FILE'], '0.1': ['# Mine.', 'FROM_FILE'] }),
      mode: '600',
    }),
    control: { why: 'Another name is asked for.', given: { name: 'NOWHERE' }, mustFail: ['value'] },
  }),

  trial({
    id: 'settings/credential-saves',
    claim:
      "Credentials that are saved together all land, beside another process's. Each change is announced by name, even if a listener throws.",
    source,
    given: { removed: 'NEVER_SET' },
    act: actInside(async ({ ctx, services: { credentials }, files, load }, { removed, home }) => {
      const path = `${home}/.credentials.yaml`
      const heard: unknown[] = []
      const listeners = [() => JSON.parse('broken'), (...given: unknown[]) => void heard.push(given.join())]
      const stops = ['credentials/updated', 'credentials/reference-updated'].flatMap((event) =>
        listeners.map((listener) => ctx.on(event as 'credentials/updated', listener)),
      )
      await Promise.all(['ONE', 'TWO'].map((name) => credentials.set(name as never, `saved-${name}`)))
      const edited = files.readFileSync(path, 'utf8').replace('TWO: saved-TWO', 'RIVAL: saved-RIVAL')
      await (await load('atomic-write')).writeFileAtomic(path, edited, { mode: 0o600 })
      await credentials.set('THREE' as never, 'saved-THREE')
      await credentials.unset(removed as never)
      for (const stop of stops) stop()
      return {
        heard,
        stored: files.readFileSync(path, 'utf8').match(/saved-\w+/g),
        gone: await credentials.resolve('TWO' as never),
      }
    }),
    expected: {
      heard: ['ONE', 'TWO', 'TWO', 'RIVAL', 'THREE'],
      stored: ['saved-ONE', 'saved-RIVAL', 'saved-THREE'],
      gone: null,
    },
    control: { why: 'One that is set is removed.', given: { removed: 'ONE' }, mustFail: ['heard', 'stored'] },
  }),

  trial({
    id: 'settings/credential-file-rules',
    claim:
      'A credentials file with a number, an empty value, a name twice or one that no variable could have is not taken, and not overwritten.',
    source,
    given: { lines: ['$1RULED: 12', '$1RULED: ""', '$&\n$&', '$1not-a-name: a'] },
    act: actInside(async ({ services: { credentials }, files, load, outcome }, { lines, home }) => {
      const path = `${home}/.credentials.yaml`
      await credentials.set('RULED' as never, 'sound')
      const sound = files.readFileSync(path, 'utf8')
      const { writeFileAtomic } = await load('atomic-write')
      const refused = []
      for (const line of lines) {
        await writeFileAtomic(path, sound.replace(/^( *)RULED.*/m, line), { mode: 0o600 })
        refused.push(
          await outcome(
            () => credentials.set('MORE' as never, 'more'),
            /must be a string|is empty|DUPLICATE_KEY|must match/,
          ),
        )
      }
      await writeFileAtomic(path, sound, { mode: 0o600 })
      return { refused }
    }),
    expected: { refused: ['must be a string', 'is empty', 'DUPLICATE_KEY', 'must match'] },
    control: { why: 'The file is sound.', given: { lines: Array(4).fill('$&') }, mustFail: ['refused'] },
  }),

  trial({
    id: 'settings/credential-records',
    claim:
      'Changes to a credential record each see the one before and are stored privately. It is listed without its secret, and deleted from the disk.',
    source,
    needs: ['credential-records'],
    given: { deleted: 'tide/grant' },
    act: actInside(async ({ ctx, services: { credentials }, files, outcome }, { deleted, home }) => {
      const path = `${home}/.credentials.yaml`
      const ask = (method: string, ...given: unknown[]): Promise<unknown> =>
        Reflect.apply(Reflect.get(credentials, method), credentials, given)
      const stored = (): unknown => [
        files.readFileSync(path, 'utf8').match(/hush-[\w+]+/g),
        files.statSync(path).mode.toString(8).slice(-3),
      ]
      const heard: unknown[] = []
      ctx.on('credentials/record-updated' as 'credentials/updated', (key) => void heard.push(key))
      const refresh = (old?: { payload: string }): object => ({
        kind: 'grant',
        payload: `${old?.payload ?? 'hush-grant'}+`,
      })
      await Promise.all([refresh, refresh, () => {}].map((change) => ask('modifyRecord', 'tide/grant', change)))
      await ask('modifyRecord', 'tide/key', () => ({ kind: 'api-key', key: 'hush-key', env: { REGION: 'west' } }))
      const flawed = [
        { kind: 'api-key', key: '' },
        { kind: 'grant', payload: Number.NaN },
      ]
      const refused = await Promise.all(
        flawed.map((one) => outcome(() => ask('modifyRecord', 'tide/key', () => one), /empty key|non-finite/)),
      )
      const [before, listed] = [stored(), [await ask('listRecords'), await ask('describeRecord', 'tide/key')]]
      // The comment makes DSH parse the file again.
      files.appendFileSync(path, '# Read me again.\n')
      await ask('deleteRecord', deleted)
      const read = [await ask('readRecord', 'tide/grant'), await ask('readRecord', 'tide/key')]
      return { refused, listed, stored: [before, stored()], read, heard }
    }),
    expected: {
      refused: ['empty key', 'non-finite'],
      listed: [
        [
          { key: 'tide/grant', kind: 'grant' },
          { key: 'tide/key', kind: 'api-key' },
        ],
        { configured: true, kind: 'api-key', writable: true },
      ],
      stored: [
        [['hush-grant++', 'hush-key'], '600'],
        [['hush-key'], '600'],
      ],
      read: [null, { kind: 'api-key', key: 'hush-key', env: { REGION: 'west' } }],
      heard: ['tide/grant', 'tide/grant', 'tide/key', 'tide/grant'],
    },
    control: { why: 'Nothing is deleted.', given: { deleted: 'tide/none' }, mustFail: ['stored', 'read', 'heard'] },
  }),
]
