// Each file is saved once, and whole: the watcher drops a change that follows another closely.
import { renameSync } from 'node:fs'
import { defineContract, defineScene, type Dsh, type Patch, patchText, until, type WarmDriver } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { IMPORT_NOTE, insert, pluginRow } from '../../support/core/rows.ts'

const source = 'docs/cordis-tutorial/06-composition-and-hmr.md'
const LIVE = 'profiles/bare/live'
const PATIENCE_MS = 20_000

/** A plugin that puts `NAME=version` in the prompt, and notes each step of its life. */
function speaker(name: string, version: string, lastLine = ''): string {
  return `${IMPORT_NOTE}
export const inject = ['systemPrompt']
export function apply(ctx, config) {
  const version = config?.version ?? '${version}'
  note('${name}', 'applied ' + version)
  ctx.systemPrompt.section({ name: '${name}', order: 10, text: '${name}=' + version })
  ctx.effect(() => () => note('${name}', 'disposed ' + version))
}
note('${name} read', '${version}')
${lastLine}`
}

function speakerRows(dsh: Dsh, ...names: string[]): Patch {
  return insert(...names.map((id) => ({ id, name: dsh.home.write(`${LIVE}/${id}.mjs`, speaker(id, 'old')) })))
}

/** Saves a file, waits until DSH has taken it in, and gives what the speakers then say in the open session. */
async function afterSaving(
  dsh: Dsh,
  warm: WarmDriver,
  file: string,
  text: string,
  takenIn: () => boolean,
): Promise<string[]> {
  renameSync(dsh.workspace.write('draft', text), dsh.home.at(file))
  // A DSH that ignores the file gives no sign of it. The checks then show what still runs.
  await until(`DSH to take in ${file}`, takenIn, PATIENCE_MS).catch(() => {})
  const { requests } = await warm.run('Say hi.', { sessionId: 'open' })
  return (requests[0]?.system.match(/\w+=\w+/g) ?? []).toSorted()
}

const applied = (dsh: Dsh, name: string): number =>
  notesOf(dsh)<string>(name).filter((step) => step.startsWith('applied')).length

const codeEdited = defineScene({
  setup: { profile: 'bare', rows: ['hmr'], model: () => 'Hi.' },
  given: { version: 'new', lastLine: "throw new Error('a bad edit')" },
  async play({ dsh, given }) {
    const warm = await dsh.warm({
      patches: [[{ id: 'hmr', disabled: false, config: { root: ['live'] } }], speakerRows(dsh, 'edited', 'spoilt')],
    })
    await warm.run('Say hi.', { sessionId: 'open' })
    const good = await afterSaving(
      dsh,
      warm,
      `${LIVE}/edited.mjs`,
      speaker('edited', given.version),
      () => applied(dsh, 'edited') > 1,
    )
    const steps = notesOf(dsh)
    const wasRead = (): boolean => notesOf(dsh)('spoilt read').includes('new')
    const bad = await afterSaving(dsh, warm, `${LIVE}/spoilt.mjs`, speaker('spoilt', 'new', given.lastLine), wasRead)
    return { good, steps, bad, wasRead: wasRead() }
  },
})

const patchEdited = defineScene({
  setup: (line) => ({
    profile: 'bare',
    rows: line.pick({ '0.2': ['hmr'], '0.1': [] }),
    model: () => 'Hi.',
    patches: [insert(pluginRow('plugins/reload-watcher'))],
  }),
  given: { version: 'new', secondEdit: '- id: [' },
  async play({ dsh, given }) {
    const rows = speakerRows(dsh, 'tuned', 'dropped', 'bystander')
    dsh.home.write('profiles/bare/cordis.patch.yml', patchText(rows))
    // The watcher may start after the save. It then reads a file that exists, but could miss a new one.
    dsh.home.write('cordis.patch.yml', '[]')
    const warm = await dsh.warm()
    const changes = [
      { id: 'dropped', disabled: true },
      { id: 'tuned', config: { version: given.version } },
    ]
    const bothChanged = (): boolean => applied(dsh, 'tuned') > 1 && notesOf(dsh)('dropped').length > 1
    const good = await afterSaving(dsh, warm, 'cordis.patch.yml', patchText(changes), bothChanged)
    const steps = notesOf(dsh)
    const answered = (): boolean => notesOf(dsh)('patch refused').length > 0 || notesOf(dsh)('bystander').length > 1
    const bad = await afterSaving(dsh, warm, 'profiles/bare/cordis.patch.yml', given.secondEdit, answered)
    return { good, steps, bad, wasRead: answered() }
  },
})

export default [
  defineContract({
    id: 'plugins/hot-reload',
    claim:
      "With `hmr` on, saving a plugin's file disposes the old plugin, applies the new one, and leaves the rest alone.",
    source,
    scene: codeEdited,
    judge({ seen: { good, steps }, check }) {
      check('steps').equal(steps('edited'), ['applied old', 'disposed old', 'applied new'])
      check('prompt').equal(good, ['edited=new', 'spoilt=old'])
      check('others').equal(steps('spoilt'), ['applied old'])
    },
    control: { why: 'The file is saved with the same code.', given: { version: 'old' }, mustFail: ['steps', 'prompt'] },
  }),

  defineContract({
    id: 'plugins/bad-edit-keeps-old-code',
    claim: 'When a saved plugin file fails to load, the old plugin keeps running.',
    source: 'vendor/hmr/src/index.ts',
    scene: codeEdited,
    judge({ seen: { bad, wasRead }, check }) {
      check('was-read').equal(wasRead, true)
      check('prompt').includes(bad, 'spoilt=old')
    },
    control: { why: 'The edit is sound.', given: { lastLine: '' }, mustFail: ['prompt'] },
  }),

  defineContract({
    id: 'plugins/live-patch',
    claim: {
      '0.2':
        "With the row `hmr`, saving the home's `cordis.patch.yml` reconfigures and unloads the rows that it names, and no others.",
      '0.1':
        "With no `hmr` row, saving the home's `cordis.patch.yml` still reconfigures and unloads the rows that it names, and no others.",
    },
    source: 'packages/boot/app-boot/README.md',
    scene: patchEdited,
    judge({ seen: { good, steps }, check }) {
      check('prompt').equal(good, ['bystander=old', 'tuned=new'])
      check('reconfigured').equal(steps('tuned'), ['applied old', 'disposed old', 'applied new'])
      check('others').equal(steps('bystander'), ['applied old'])
    },
    control: {
      why: 'The patch sets the value that the row had.',
      given: { version: 'old' },
      mustFail: ['prompt', 'reconfigured'],
    },
  }),

  defineContract({
    id: 'plugins/bad-patch-keeps-old-tree',
    claim: 'When a saved `cordis.patch.yml` does not parse, the last good tree keeps running.',
    source: 'packages/boot/app-boot/README.md',
    scene: patchEdited,
    judge({ seen: { bad, wasRead }, check }) {
      check('was-read').equal(wasRead, true)
      check('prompt').equal(bad, ['bystander=old', 'tuned=new'])
    },
    control: { why: 'The file parses, to an empty list.', given: { secondEdit: '[]' }, mustFail: ['prompt'] },
  }),
]
