import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { storageTrial as trial } from './boot.ts'

export default [
  trial({
    id: 'storage/is-synced',
    claim: "A domain's change is synced to the disk, the file and then its folder, before it counts as stored.",
    source: 'packages/storage/storage-json/README.md',
    given: { key: 'a' },
    act: actInside(async ({ services, files, schemaOf }, { key, home }) => {
      const domain = await services.storageDomain.open({
        name: 'synced',
        version: 1,
        tables: { t: { valueSchema: schemaOf('number') } },
      })
      await domain.table('t').put('a', 1 as never)
      const sample = await files.promises.open('/dev/null')
      const handles: typeof sample = Object.getPrototypeOf(sample)
      await sample.close()
      const sync = Reflect.get(handles, 'sync')
      const synced: number[] = []
      handles.sync = function (this: typeof sample) {
        synced.push(files.fstatSync(this.fd).ino)
        return sync.call(this)
      }
      await domain
        .table('t')
        .delete(key)
        .finally(() => (handles.sync = sync))
      const inodes = ['synced.json', '.'].map((name) => files.statSync(`${home}/storages/${name}`).ino)
      return { synced: synced.flatMap((ino) => ['file', 'folder'][inodes.indexOf(ino)] ?? []) }
    }),
    expected: { synced: ['file', 'folder'] },
    control: { why: 'Nothing changes.', given: { key: 'b' }, mustFail: ['synced'] },
  }),

  trial({
    id: 'storage/routes',
    claim:
      'A domain goes to the backend that `routes` names for it, and has only the tables and global that it declares. A form is mounted once, until it is removed.',
    source: 'packages/storage/storage-domain/README.md',
    given: { routes: { routed: 'spare' } as object },
    act: actInside(async ({ ctx, services, load, files, outcome, schemaOf }, { routes, folder }) => {
      const { storage }: Data = services
      const { JsonStorageBackend }: Data = await load('storage-json' as never)
      const { DomainFacility }: Data = await load('storage-domain')
      const spare = new JsonStorageBackend(folder)
      const removers = [storage.backend.register('spare', spare), storage.backend.register('bare', {})]
      const fiber = await ctx.inject(['storage'], () => {})
      const domains = new DomainFacility(fiber.ctx, { backend: 'json', routes: { ...routes, lost: 'bare' } })
      const open = (name: string): Promise<Data> =>
        domains.open({ name, version: 1, tables: { t: { valueSchema: schemaOf('number') } } })
      const [routed, usual] = [await open('routed'), await open('usual')]
      for (const domain of [routed, usual]) await domain.table('t').put('a', 1)
      const refused = [
        await outcome(() => open('lost')),
        await outcome(() => usual.table('other'), /no table/),
        await outcome(() => usual.global, /no global/),
      ]
      await spare.close()
      refused.push(await outcome(() => routed.table('t').put('b', 1)))
      await domains.closeAll()
      const unmount = storage.mount('chart', 'first')
      const forms = [storage.form('chart'), await outcome(() => storage.mount('chart', 'second'))]
      for (const remove of [unmount, ...removers]) remove()
      await fiber.dispose()
      return {
        there: files.readdirSync(folder),
        refused,
        forms: [...forms, await outcome(() => storage.form('chart'))],
        open: domains.get('usual'),
      }
    }),
    expected: {
      there: ['routed.json'],
      refused: ['facet-unsupported', 'no table', 'no global', 'closed'],
      forms: ['first', 'duplicate-mount', 'form-not-mounted'],
      open: null,
    },
    control: { why: 'There is no route.', given: { routes: {} }, mustFail: ['there', 'refused'] },
  }),

  trial({
    id: 'storage/layout-rules',
    claim:
      "A domain's layout and its rule for bad records are known words, and each version that it can read is a whole number below its own.",
    source: 'packages/storage/storage-domain/README.md',
    needs: ['record-files'],
    given: { version: 2 },
    act: actInside(async ({ load, outcome }, { version }) => {
      const { defineDomain }: Data = await load('storage-domain')
      const changes = [
        ...[[0, 1], [2], [-1], [0.5]].map((compatibleVersions) => ({ compatibleVersions })),
        { layout: 'single' },
        { layout: 'x' },
        { invalidRecords: 'x' },
      ]
      const words = /compatibleVersions|layout|invalidRecords/
      return {
        outcomes: await Promise.all(
          changes.map((change) => outcome(() => defineDomain({ name: 'a', version, tables: {}, ...change }), words)),
        ),
      }
    }),
    expected: { outcomes: ['ok', ...Array(3).fill('compatibleVersions'), 'ok', 'layout', 'invalidRecords'] },
    control: { why: 'Its own version is higher.', given: { version: 3 }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'storage/lock-is-private',
    claim:
      'A lock file is private. A writer that is cancelled while it waits does no work and leaves the lock to its holder.',
    source: 'packages/util/atomic-write/README.md',
    needs: ['lock-takeover'],
    given: { second: 'a' },
    act: actInside(async ({ load, files, outcome }, { second, folder }) => {
      const { withFileLock }: Data = await load('atomic-write')
      let worked = 0
      const work = async (): Promise<number> => worked++
      const during = await withFileLock(`${folder}/a`, async () => {
        const cancel = new AbortController()
        const waiting = outcome(
          () => withFileLock(`${folder}/${second}`, work, { signal: cancel.signal, waitMs: 15_000 }),
          /abort/,
        )
        await outcome(() => withFileLock(`${folder}/a`, work, { waitMs: 30 }))
        cancel.abort()
        return [await waiting, files.statSync(`${folder}/a.lock`).mode.toString(8).slice(-3)]
      })
      const early = await outcome(() => withFileLock(`${folder}/a`, work, { signal: AbortSignal.abort() }), /abort/)
      return { during, early, worked, nowhere: await outcome(() => withFileLock(`${folder}/none/a`, work)) }
    }),
    expected: { during: ['abort', '600'], early: 'abort', worked: 0, nowhere: 'ENOENT' },
    control: { why: 'It locks another file.', given: { second: 'b' }, mustFail: ['during', 'worked'] },
  }),

  trial({
    id: 'storage/spill-cleanup-is-careful',
    claim:
      'Old results are swept from a configured root, which stays, but not where others could write, not through a link, and never with a period of 0.',
    source: 'packages/spill/spill-local/README.md',
    needs: ['spill-cleanup'],
    given: { open: 0o770 },
    act: actInside(async ({ ctx, services, files }, { open, folder }) => {
      const plugin = Object.getPrototypeOf(services.spillStore).constructor
      const session = 'root/session-000000000001'
      const setUps: Record<string, (at: string) => void> = {
        plain() {},
        off() {},
        above: (at) => files.chmodSync(at, open),
        sticky: (at) => files.chmodSync(at, 0o1777),
        root: (at) => files.chmodSync(`${at}/root`, open),
        session: (at) => files.chmodSync(`${at}/${session}`, open),
        link(at) {
          files.renameSync(`${at}/${session}/old`, `${at}/old`)
          files.symlinkSync(`${at}/old`, `${at}/${session}/old`)
          files.lutimesSync(`${at}/${session}/old`, 1, 1)
        },
      }
      const left: Record<string, number> = {}
      for (const [name, setUp] of Object.entries(setUps)) {
        const at = `${folder}/${name}`
        files.mkdirSync(`${at}/${session}`, { recursive: true, mode: 0o700 })
        files.writeFileSync(`${at}/${session}/old`, '')
        files.utimesSync(`${at}/${session}/old`, 1, 1)
        setUp(at)
        // A period that spares what the other trials have left. Unloading waits for the sweep.
        const fiber = await ctx
          .isolate('spillStore')
          .plugin(plugin, { root: `${at}/root`, cleanupPeriodDays: name === 'off' ? 0 : 3000 })
        await fiber.dispose()
        left[name] = files.readdirSync(`${at}/root`, { recursive: true }).length
      }
      return { left }
    }),
    expected: { left: { plain: 0, off: 2, above: 2, sticky: 0, root: 2, session: 2, link: 2 } },
    control: { why: 'Nobody else can write.', given: { open: 0o750 }, mustFail: ['left'] },
  }),

  trial({
    id: 'storage/spill-threshold',
    claim: {
      '0.2':
        'A result of 12,500 estimated tokens is whole, and a longer one is stored. What the model then gets is within that limit.',
      '0.1':
        'A result of 50,000 bytes is whole, and a longer one is stored. What the model then gets is within that limit.',
    },
    source: 'packages/spill/spill-policy/README.md',
    given: { more: 0 },
    act: actInside(async ({ services: { tools }, agent }, { more }) => {
      agent.ctx.tools.register({
        name: 'long',
        description: 'Answers at length.',
        parameters: { type: 'object', properties: { length: { type: 'number' } } },
        output: {
          schema: { type: 'number' },
          render: (_input, length) => [{ type: 'text', text: 'x'.repeat(Number(length) + more) }],
        },
        execute: async (input: Data) => input.length,
      })
      const lengths = [49_984, 49_985, 50_000, 50_001]
      const told = []
      for (const length of lengths) {
        const { content }: Data = await tools.execute({
          callId: 'long',
          name: 'long',
          arguments: { length },
          agent,
          signal: new AbortController().signal,
        } as never)
        const { text } = content[0]
        told.push(text.includes('stored at') ? (text.length < length ? 'cut' : 'grown') : 'whole')
      }
      return { told }
    }),
    expected: (line) => ({
      told: line.pick({
        '0.2': ['whole', 'cut', 'cut', 'cut'],
        '0.1': ['whole', 'whole', 'whole', 'cut'],
      }),
    }),
    control: { why: 'Each is a byte longer.', given: { more: 1 }, mustFail: ['told'] },
  }),
]
