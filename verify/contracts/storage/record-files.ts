import { actInside } from '../../support/trials/inside.ts'
import { storageTrial as trial } from './boot.ts'

const source = 'packages/storage/storage-json/README.md'

export default [
  trial({
    id: 'storage/record-files',
    claim: 'With the layout `per-record`, each record is a private file with its version, and a key cannot be a path.',
    source,
    needs: ['record-files'],
    given: { key: '../out' },
    act: actInside(async ({ services, files, outcome, schemaOf }, { key, home }) => {
      const tables = { t: { valueSchema: schemaOf('number') } }
      const global = { schema: schemaOf('number'), initial: 0 }
      const spec = { name: 'apart', version: 3, layout: 'per-record', tables, global }
      const domain = await services.storageDomain.open(spec)
      const table = domain.table('t')
      for (const name of ['a-1', 'b']) await table.put(name, 1 as never)
      await table.delete('b')
      await domain.global.set(7 as never)
      const path = await outcome(() => table.put(key, 1 as never), /not path-safe/)
      await domain.close()
      const again = await services.storageDomain.open(spec)
      const folder = `${home}/storages/apart`
      const modeOf = (name: string): string => files.statSync(`${folder}/${name}`).mode.toString(8).slice(-3)
      return {
        path,
        names: files
          .readdirSync(folder, { recursive: true, encoding: 'utf8' })
          .map((name) => `${name} ${modeOf(name)}`)
          .toSorted(),
        file: JSON.parse(files.readFileSync(`${folder}/t/a-1.json`, 'utf8')),
        reopened: [Object.fromEntries(again.table('t').entries()), again.global.get()],
      }
    }),
    expected: {
      path: 'not path-safe',
      names: ['global.json 600', 't 700', 't/a-1.json 600'],
      file: { version: 3, record: 1 },
      reopened: [{ 'a-1': 1 }, 7],
    },
    control: { why: 'The key is plain.', given: { key: 'out' }, mustFail: ['path', 'names', 'reopened'] },
  }),

  trial({
    id: 'storage/bad-record-files',
    claim:
      'A record file that is torn or of an unlisted version counts as absent. With `backup-and-skip`, one against the schema is set aside.',
    source,
    needs: ['record-files'],
    given: { compatibleVersions: [2] },
    act: actInside(async ({ services, files, outcome, schemaOf }, { compatibleVersions, home }) => {
      const folder = `${home}/storages/mixed/t`
      files.mkdirSync(folder, { recursive: true, mode: 0o700 })
      for (const version of [1, 2, 3, 4])
        files.writeFileSync(`${folder}/v${version}.json`, JSON.stringify({ version, record: version }))
      files.writeFileSync(`${folder}/torn.json`, '{"version":')
      files.writeFileSync(`${folder}/wrong.json`, '{"version":3,"record":"three"}')
      const tables = { t: { valueSchema: schemaOf('number') } }
      const spec = { name: 'mixed', version: 3, layout: 'per-record', compatibleVersions, tables }
      const strict = await outcome(() => services.storageDomain.open(spec))
      const lenient = { ...spec, invalidRecords: 'backup-and-skip' }
      const domain = await services.storageDomain.open(lenient)
      return {
        strict,
        read: Object.fromEntries(domain.table('t').entries()),
        names: files
          .readdirSync(folder)
          .map((name) => name.replace(/\d{12}$/, '<time>'))
          .toSorted(),
      }
    }),
    expected: {
      strict: 'invalid-record',
      read: { v2: 2, v3: 3 },
      names: ['torn.json', 'v1.json', 'v2.json', 'v3.json', 'v4.json', 'wrong.json.bak.<time>'],
    },
    control: { why: 'Another version is listed.', given: { compatibleVersions: [1] }, mustFail: ['read'] },
  }),

  trial({
    id: 'storage/one-file-to-many',
    claim:
      'A domain that moves to `per-record` takes over the records of its one file, once and only from a listed version.',
    source,
    needs: ['record-files'],
    given: { version: 1 },
    act: actInside(async ({ services, files, schemaOf }, { version, home }) => {
      const tables = { t: { valueSchema: schemaOf('number') } }
      const single = await services.storageDomain.open({ name: 'moved', version, tables })
      for (const key of ['a', 'b']) await single.table('t').put(key, 1 as never)
      await single.close()
      const opened = []
      for (const compatibleVersions of [[], [1], [1]]) {
        const spec = { name: 'moved', version: 2, layout: 'per-record', compatibleVersions, tables }
        const domain = await services.storageDomain.open(spec)
        opened.push([...domain.table('t').keys()].toSorted())
        await domain.table('t').delete('b')
        await domain.close()
      }
      return { opened, oldFile: JSON.parse(files.readFileSync(`${home}/storages/moved.json`, 'utf8')).tables }
    }),
    expected: { opened: [[], ['a', 'b'], ['a']], oldFile: { t: { a: 1, b: 1 } } },
    control: { why: 'The old version is not listed.', given: { version: 0 }, mustFail: ['opened'] },
  }),
]
