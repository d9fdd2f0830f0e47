import { renameSync } from 'node:fs'
import { until } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { reporter, writeBundle } from '../../support/core/reporters.ts'
import { IMPORT_NOTE, insert } from '../../support/core/rows.ts'
import type { Desk } from '../../support/trials/desk.ts'
import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { PROFILE, profileTrial as trial } from '../composition/boot.ts'

const source = 'docs/cordis-tutorial/06-composition-and-hmr.md'
const PATIENCE_MS = 20_000

/** Saves a file of the profile whole, and gives the notes on a topic once there are so many. */
async function saving({ dsh }: Desk, file: string, text: string, topic: string, count: number): Promise<unknown[]> {
  renameSync(dsh.workspace.write('draft', text), dsh.home.at(`${PROFILE}/${file}`))
  // A DSH that ignores the file gives no sign of it. The checks then show what it did.
  await until(`DSH to take in ${file}`, () => notesOf(dsh)(topic).length >= count, PATIENCE_MS).catch(() => {})
  return notesOf(dsh)(topic)
}

async function withRows<Seen>(desk: Desk, rows: Data[], work: () => Promise<Seen>): Promise<Seen> {
  const add = async ({ services: { loader } }: Data, all: Data[]): Promise<void> => {
    for (const row of all) await loader.create(row)
    await loader.await()
  }
  await inside(desk, add, rows)
  return work().finally(() =>
    inside(desk, ({ services: { loader } }, all) => Promise.all(all.map(({ id }) => loader.remove(id))), rows),
  )
}

export default [
  trial({
    id: 'plugins/hot-reload-imports',
    claim: 'Saving a file that a plugin imports reloads each row of that plugin, with the config that the row had.',
    source,
    given: { word: 'new' },
    act(desk, { word }) {
      const rows = ['a', 'b'].map((id) => ({ id, name: './live/user.mjs', config: { id } }))
      return withRows(desk, rows, async () => ({
        applied: (await saving(desk, 'live/helper.mjs', `export default '${word}'`, 'user', 4)).toSorted(),
      }))
    },
    expected: { applied: ['a new', 'a old', 'b new', 'b old'] },
    control: { why: 'The file is saved as it was.', given: { word: 'old' }, mustFail: ['applied'] },
  }),

  trial({
    id: 'plugins/hot-reload-rolls-back',
    claim: 'When the saved code of a plugin throws in `apply`, its old code is applied again.',
    source,
    needs: ['profile-reload'],
    given: { last: 'throw new Error("a bad edit")', steps: 3 },
    act(desk, { last, steps }) {
      const code = `${IMPORT_NOTE}\nexport const apply = () => { note('fragile', 'new'); ${last} }`
      return withRows(desk, [{ id: 'fragile', name: './live/fragile.mjs' }], async () => ({
        applied: await saving(desk, 'live/fragile.mjs', code, 'fragile', steps),
      }))
    },
    expected: { applied: ['old', 'new', 'old'] },
    control: { why: 'The edit is sound.', given: { last: '', steps: 2 }, mustFail: ['applied'] },
  }),

  trial({
    id: 'plugins/live-include',
    claim: 'Saving an included list of rows starts its new rows, with the patches of the row that includes it.',
    source,
    given: { patched: 'included' },
    act(desk, { patched }) {
      const patches = [{ id: patched, config: { row: 'included', by: 'patch' } }]
      const list = JSON.stringify([reporter('included', { by: 'file' })])
      return withRows(
        desk,
        [{ id: 'list', name: 'cordis:include', config: { path: './live/list.yml', patches } }],
        async () => ({
          mounted: await saving(desk, 'live/list.yml', list, 'included', 1),
        }),
      )
    },
    expected: { mounted: [{ by: 'patch' }] },
    control: { why: 'The patch names another row.', given: { patched: 'other' }, mustFail: ['mounted'] },
  }),

  trial({
    id: 'plugins/live-bundle-list',
    claim: "A bundle that is added to a running profile's package.json starts with no restart.",
    source: 'packages/boot/app-boot/README.md',
    needs: ['profile-reload'],
    given: { by: 'bundle' },
    async act(desk, { by }) {
      const { home } = desk.dsh
      const before = home.read(`${PROFILE}/package.json`) ?? ''
      writeBundle(home, `${PROFILE}/node_modules/late`, { name: 'late' }, insert(reporter('late', { by })))
      const manifest = JSON.parse(before)
      manifest.dsh.profile.bundles.push('late')
      const mounted = await saving(desk, 'package.json', JSON.stringify(manifest), 'late', 1)
      await saving(desk, 'package.json', before, 'late', 0)
      return { mounted }
    },
    expected: { mounted: [{ by: 'bundle' }] },
    control: { why: 'The bundle has another config.', given: { by: 'other' }, mustFail: ['mounted'] },
  }),
]
