import { actInside } from '../../support/trials/inside.ts'
import { storageTrial as trial } from './boot.ts'

const source = 'packages/storage/storage-domain/README.md'

export default [
  trial({
    id: 'storage/records',
    claim:
      "A plugin's records and its global value are there when it opens its domain again, from one private JSON file.",
    source,
    given: { removed: 'b' },
    act: actInside(async ({ services, files, schemaOf }, { removed, home }) => {
      const tables = { tides: { valueSchema: schemaOf('number') } }
      const spec = { name: 'records', version: 2, tables, global: { schema: schemaOf('string'), initial: 'first' } }
      const first = await services.storageDomain.open(spec)
      const initial = first.global.get()
      const table = first.table('tides')
      for (const key of ['a', 'b', 'c']) await table.put(key, 1 as never)
      await table.put('c', 3 as never)
      const deleted = [await table.delete(removed), await table.delete(removed)]
      await first.global.set('second' as never)
      const live = [table.size, [...table.keys()], table.get('c'), first.global.get()]
      await first.close()
      const again = await services.storageDomain.open(spec)
      const file = `${home}/storages/records.json`
      return {
        initial,
        deleted,
        live,
        reopened: [[...again.table('tides').entries()].join(' '), again.global.get()],
        file: JSON.parse(files.readFileSync(file, 'utf8')),
        modes: [file, `${home}/storages`].map((path) => files.statSync(path).mode.toString(8).slice(-3)),
      }
    }),
    expected: {
      initial: 'first',
      deleted: [true, false],
      live: [2, ['a', 'c'], 3, 'second'],
      reopened: ['a,1 c,3', 'second'],
      file: { unit: { name: 'records', version: 2 }, global: 'second', tables: { tides: { a: 1, c: 3 } } },
      modes: ['600', '700'],
    },
    control: { why: 'Another record is deleted.', given: { removed: 'a' }, mustFail: ['live', 'reopened', 'file'] },
  }),

  trial({
    id: 'storage/updates-in-turn',
    claim:
      'Updates that are started together each see the one before. One that fails stops no other, and `close` waits.',
    source,
    given: { count: 8 },
    act: actInside(async ({ services, outcome, schemaOf }, { count }) => {
      const spec = { name: 'updates', version: 1, tables: { sums: { valueSchema: schemaOf('number') } } }
      const domain = await services.storageDomain.open(spec)
      const table = domain.table('sums')
      await table.put('n', 0 as never)
      const missing = outcome(() => table.update('absent', () => 1 as never))
      const sums = Array.from({ length: count }, () => table.update('n', (n) => (Number(n) + 1) as never))
      await domain.close()
      const stored = (await services.storageDomain.open(spec)).table('sums')
      return { missing: await missing, sums: await Promise.all(sums), stored: [...stored.entries()] }
    }),
    expected: { missing: 'missing-key', sums: [1, 2, 3, 4, 5, 6, 7, 8], stored: [['n', 8]] },
    control: { why: 'One update is lost.', given: { count: 7 }, mustFail: ['sums', 'stored'] },
  }),

  trial({
    id: 'storage/change-events',
    claim:
      '`domain/changed` tells of each change once it is on the disk. A listener that throws does not fail the write.',
    source,
    given: { removed: 'a' },
    act: actInside(async ({ ctx, services, files, outcome, schemaOf }, { removed, home }) => {
      const tables = { t: { valueSchema: schemaOf('number') } }
      const global = { schema: schemaOf('number'), initial: 0 }
      const domain = await services.storageDomain.open({ name: 'changes', version: 1, tables, global })
      const [events, onDisk]: [unknown[], unknown[]] = [[], []]
      const stop = ctx.on('domain/changed', (change) => {
        events.push(change)
        onDisk.push(JSON.parse(files.readFileSync(`${home}/storages/changes.json`, 'utf8')).tables.t.a)
        throw new Error('the listener broke')
      })
      const table = domain.table('t')
      const written = await outcome(() => table.put('a', 1 as never))
      await table.update('a', () => 2 as never)
      await table.delete('absent')
      await table.delete(removed)
      await domain.global.set(5 as never)
      stop()
      return { written, events, onDisk }
    }),
    expected: {
      written: 'ok',
      events: [
        { domain: 'changes', table: 't', key: 'a', operation: 'put', value: 1 },
        { domain: 'changes', table: 't', key: 'a', operation: 'put', value: 2 },
        { domain: 'changes', table: 't', key: 'a', operation: 'deleted' },
        { domain: 'changes', table: '', key: '', operation: 'put', value: 5 },
      ],
      onDisk: [1, 2, null, null],
    },
    control: { why: 'Nothing is deleted.', given: { removed: 'b' }, mustFail: ['events', 'onDisk'] },
  }),

  trial({
    id: 'storage/failed-write',
    claim: 'A change that cannot be written is refused and undone: no read sees it, and no later write stores it.',
    source: 'packages/storage/storage-json/README.md',
    given: { isBlocked: true },
    act: actInside(async ({ services, files, outcome, schemaOf }, { isBlocked, home }) => {
      const tables = { t: { valueSchema: schemaOf('number') } }
      const global = { schema: schemaOf('number'), initial: 0 }
      const domain = await services.storageDomain.open({ name: 'failing', version: 1, tables, global })
      const [table, file] = [domain.table('t'), `${home}/storages/failing.json`]
      for (const key of ['a', 'b']) await table.put(key, 1 as never)
      files.rmSync(file)
      if (isBlocked) files.mkdirSync(file)
      const refused = [
        await outcome(() => table.put('a', 2 as never)),
        await outcome(() => table.put('new', 2 as never)),
        await outcome(() => table.delete('b')),
        await outcome(() => domain.global.set(2 as never)),
      ]
      const read = [Object.fromEntries(table.entries()), domain.global.get()]
      files.rmSync(file, { recursive: true })
      await table.put('later', 3 as never)
      const stored = JSON.parse(files.readFileSync(file, 'utf8'))
      const litter = files.readdirSync(`${home}/storages`).filter((name) => name.endsWith('.tmp'))
      return { refused, read, stored: [stored.tables.t, stored.global], litter }
    }),
    expected: {
      refused: ['EISDIR', 'EISDIR', 'EISDIR', 'EISDIR'],
      read: [{ a: 1, b: 1 }, 0],
      stored: [{ a: 1, b: 1, later: 3 }, null],
      litter: [],
    },
    control: { why: 'The file can be written.', given: { isBlocked: false }, mustFail: ['refused', 'read', 'stored'] },
  }),

  trial({
    id: 'storage/bad-file-refused',
    claim:
      "A domain does not open on a file that is damaged, another's, of another version or against its schema. The file stays.",
    source: 'packages/storage/storage-json/README.md',
    given: { versions: [1, 3] },
    act: actInside(async ({ services, files, outcome, schemaOf }, { versions, home }) => {
      const tables = { t: { valueSchema: schemaOf('number') } }
      const spec = { name: 'damaged', version: 2, tables, global: { schema: schemaOf('number'), initial: 0 } }
      const sound = { unit: { name: 'damaged', version: 2 }, global: 1, tables: { t: { a: 1 } } }
      const changes = [
        { unit: { name: 'other', version: 2 } },
        { tables: { t: [1] } },
        ...versions.map((version) => ({ unit: { name: 'damaged', version } })),
        { tables: { t: { a: 'one' } } },
        { global: 'one' },
        { tables: {} },
      ]
      const file = `${home}/storages/damaged.json`
      files.mkdirSync(`${home}/storages`, { recursive: true, mode: 0o700 })
      const outcomes = []
      let changed = 0
      for (const text of ['{"unit":', ...changes.map((change) => JSON.stringify({ ...sound, ...change }))]) {
        files.writeFileSync(file, text)
        outcomes.push(await outcome(async () => (await services.storageDomain.open(spec)).close()))
        if (files.readFileSync(file, 'utf8') !== text) changed++
      }
      return { outcomes, changed }
    }),
    expected: {
      outcomes: [
        ...Array(3).fill('malformed-medium'),
        ...Array(2).fill('version-mismatch'),
        ...Array(2).fill('invalid-record'),
        'ok',
      ],
      changed: 0,
    },
    control: { why: 'The version is the right one.', given: { versions: [2, 2] }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'storage/one-handle',
    claim: 'A domain has one handle at a time, a closed one neither reads nor writes, and a backend keeps its name.',
    source,
    given: { second: 'handle' },
    act: actInside(async ({ services, outcome, schemaOf }, { second }) => {
      const { storageDomain, storage } = services
      const spec = { name: 'handle', version: 1, tables: { t: { valueSchema: schemaOf('number') } } }
      const domain = await storageDomain.open(spec)
      const table = domain.table('t')
      const twice = await outcome(() => storageDomain.open({ ...spec, name: second }))
      await domain.close()
      const removeSpare = storage.backend.register('spare', {} as never)
      const names = storage.backend.names()
      removeSpare()
      return {
        twice,
        closed: [await outcome(() => table.get('a')), await outcome(() => table.put('a', 1 as never))],
        again: await outcome(() => storageDomain.open(spec)),
        backends: [
          names,
          await outcome(() => storage.backend.register('json', {} as never)),
          await outcome(() => storage.backend.get('spare')),
        ],
      }
    }),
    expected: {
      twice: 'already-open',
      closed: ['closed', 'closed'],
      again: 'ok',
      backends: [['json', 'spare'], 'duplicate-backend', 'backend-not-found'],
    },
    control: { why: 'The second domain is another.', given: { second: 'other' }, mustFail: ['twice'] },
  }),

  trial({
    id: 'storage/names-and-versions',
    claim:
      'A domain or table is named in lower case, digits and `_`, so no name leads out of the folder. Its version is a whole number.',
    source,
    given: { name: '../out' },
    act: actInside(async ({ services, load, outcome, schemaOf }, { name }) => {
      const { defineDomain } = await load('storage-domain')
      const table = { valueSchema: schemaOf('number') }
      const sound = { name: 'named_2', version: 0, tables: { t: table } }
      const nullable = { global: { schema: schemaOf('object'), initial: {} } }
      const flaws = [
        {},
        { name },
        { name: 'Up' },
        { tables: { [name]: table } },
        { version: -1 },
        { version: 1.5 },
        nullable,
      ]
      const words = /must match|non-negative integer|must not accept null/
      return {
        declared: await Promise.all(
          flaws.map((flaw) => outcome(() => defineDomain({ ...sound, ...flaw } as never), words)),
        ),
        opened: await outcome(() => services.storageDomain.open({ ...sound, name })),
      }
    }),
    expected: {
      declared: [
        'ok',
        ...Array(3).fill('must match'),
        ...Array(2).fill('non-negative integer'),
        'must not accept null',
      ],
      opened: 'malformed-medium',
    },
    control: { why: 'The name is sound.', given: { name: 'sound' }, mustFail: ['declared', 'opened'] },
  }),
]
