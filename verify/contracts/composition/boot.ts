// A profile with packages of its own and hot reloading, in which imports resolve exactly as in plain DSH.
import { mkdirSync, symlinkSync } from 'node:fs'
import type { Dsh, Folder } from 'dsh-kit'
import { writeBundle } from '../../support/core/reporters.ts'
import { IMPORT_NOTE } from '../../support/core/rows.ts'
import { startDesks } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const PROFILE = 'profiles/bare'
/** A package of DSH's that any plugin may import. */
export const SHIPPED = '@deepseek-ai/dsh-home-paths'
/** Files that exist before the watcher starts, as it reports only changes. */
const LIVE_FILES = {
  'helper.mjs': `export default 'old'`,
  'user.mjs': `${IMPORT_NOTE}\nimport word from './helper.mjs'\nexport const apply = (_, { id }) => note('user', id + ' ' + word)`,
  'fragile.mjs': `${IMPORT_NOTE}\nexport const apply = () => note('fragile', 'old')`,
  'list.yml': '[]',
}

/** A package that says whose copy it is. */
function writeCopy(folder: Folder, below: string, name: string, from: string): void {
  folder.write(`${below}/node_modules/${name}/package.json`, JSON.stringify({ name, version: '1.0.0' }))
  folder.write(`${below}/node_modules/${name}/index.js`, `exports.from = '${from}'`)
}

function writeProfile({ home, workspace }: Dsh): void {
  const manifest = (name: string, fields?: object): string => JSON.stringify({ name, version: '1.0.0', ...fields })
  home.write(`${PROFILE}/package.json`, JSON.stringify({ dsh: { profile: { bundles: ['linked-bundle'] } } }))
  home.write(`${PROFILE}/node_modules/plain/package.json`, manifest('plain', { imports: { '#paths': SHIPPED } }))
  home.write(`${PROFILE}/node_modules/hoarder/package.json`, manifest('hoarder'))
  writeCopy(home, `${PROFILE}/node_modules/hoarder`, SHIPPED, 'own')
  writeCopy(home, '.', SHIPPED, 'above')
  writeCopy(home, '.', 'kit-above', 'above')

  const peers = { peerDependencies: { [SHIPPED]: '*' } }
  const linked = { 'linked-peer': peers, 'linked-copy': {}, 'linked-bare': {}, '@kit/linked': peers }
  for (const [name, fields] of Object.entries(linked)) workspace.write(`${name}/package.json`, manifest(name, fields))
  for (const name of ['linked-peer', 'linked-copy']) writeCopy(workspace, name, SHIPPED, 'own')
  const bundle = { name: 'linked-bundle', dependencies: { 'kit-part': '1.0.0' } }
  writeBundle(workspace, bundle.name, bundle, [])
  for (const name of ['kit-part', 'kit-undeclared']) writeCopy(workspace, bundle.name, name, 'bundle')
  mkdirSync(home.at(`${PROFILE}/node_modules/@kit`))
  for (const name of [...Object.keys(linked), bundle.name])
    symlinkSync(workspace.at(name), home.at(`${PROFILE}/node_modules/${name}`))
  for (const [file, text] of Object.entries(LIVE_FILES)) home.write(`${PROFILE}/live/${file}`, text)
}

export const profileTrial = trialsOn({
  setup: {
    profile: 'bare',
    aids: false,
    rows: ['commands', 'hmr'],
    patches: [
      INSIDE,
      [{ id: 'hmr', disabled: false, config: { root: ['live'], debounce: 10, awaitWriteFinish: false } }],
    ],
  },
  start(context) {
    writeProfile(context.dsh)
    return startDesks(context)
  },
})
