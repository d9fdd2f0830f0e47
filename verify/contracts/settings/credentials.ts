import { chmodSync, writeFileSync } from 'node:fs'
import { until } from 'dsh-kit'
import { modeOf } from '../../support/core/modes.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { Desk } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

const source = 'packages/credentials/credentials-local/README.md'
const FILE = '.credentials.yaml'
const TIME_TO_NOTICE_MS = 15_000
const vaultRow = insert(pluginRow('settings/vault'))

class Vault extends Desk {
  get file(): string {
    return this.dsh.home.at(FILE)
  }

  get text(): string {
    return this.dsh.home.read(FILE) ?? ''
  }

  /** The method's result, or `{ error }`. */
  async ask(...call: string[]): Promise<{ value?: string; error?: string } | null> {
    const { outcome, text = '' } = (await this.command(`/vault ${JSON.stringify(call)}`)).command ?? {}
    return outcome === 'success' ? JSON.parse(text) : { error: text }
  }

  async valueFor(name: string): Promise<string> {
    return (await this.ask('resolve', name))?.value ?? 'unset'
  }
}

const trial = trialsOn({
  setup: {
    profile: 'bare',
    rows: ['commands', 'credentials'],
    patches: [vaultRow],
    env: { LAYER_A: 'shell', LAYER_B: 'shell' },
  },
  async start({ dsh }) {
    dsh.workspace.write('.env', 'LAYER_B=project\nLAYER_C=project\nLAYER_D=project\n')
    dsh.home.write('.env', 'LAYER_D=home\nLAYER_E=home\n')
    const warm = await dsh.warm()
    return (name) => new Vault(dsh, warm, name)
  },
})

export default [
  trial({
    id: 'settings/credential-order',
    claim: {
      '0.2':
        "A credential comes from the stored file, else the environment, else the project's `.env`, else the home's.",
      '0.1':
        "A credential comes from the environment, else the stored file, else the project's `.env`, else the home's.",
    },
    source,
    async act(vault) {
      for (const name of ['LAYER_A', 'LAYER_C']) await vault.ask('set', name, 'stored')
      const winners = []
      for (const layer of 'ABCDEF') winners.push(await vault.valueFor(`LAYER_${layer}`))
      return { winners }
    },
    expected: (line) => ({
      winners: [line.pick({ '0.2': 'stored', '0.1': 'shell' }), 'shell', 'stored', 'project', 'home', 'unset'],
    }),
    control: { why: 'The environment has none of them.', setup: { env: {} }, mustFail: ['winners'] },
  }),

  trial({
    id: 'settings/credential-stored',
    claim:
      'A saved credential comes back exactly, from a file that only its owner can read. Removing it takes it off the disk and keeps the others.',
    source,
    given: { removed: 'FIRST' },
    async act(vault, { removed }) {
      await vault.ask('set', 'FIRST', 'first-value')
      await vault.ask('set', 'SECOND', ' a: #"b"\né ')
      await vault.ask('unset', removed)
      return {
        values: [await vault.valueFor('FIRST'), await vault.valueFor('SECOND')],
        onDisk: ['first-value', 'SECOND'].filter((part) => vault.text.includes(part)),
        mode: modeOf(vault.file),
      }
    },
    expected: { values: ['unset', ' a: #"b"\né '], onDisk: ['SECOND'], mode: '600' },
    control: { why: 'The other one is removed.', given: { removed: 'SECOND' }, mustFail: ['values', 'onDisk'] },
  }),

  trial({
    id: 'settings/credential-not-emptied',
    claim: 'Saving an empty credential is refused, and the old value stays.',
    source,
    given: { value: '' },
    async act(vault, { value }) {
      await vault.ask('set', 'KEPT', 'old')
      return { refused: Boolean((await vault.ask('set', 'KEPT', value))?.error), value: await vault.valueFor('KEPT') }
    },
    expected: { refused: true, value: 'old' },
    control: { why: 'The value is not empty.', given: { value: 'new' }, mustFail: ['refused', 'value'] },
  }),

  trial({
    id: 'settings/credential-edited-by-hand',
    claim: 'An edit of the credentials file counts without a restart, and the next save keeps it, comments too.',
    source,
    async act(vault) {
      await vault.ask('set', 'ROTATED', 'before-rotation')
      writeFileSync(vault.file, `# Mine.\n${vault.text.replace('before-rotation', 'after-rotation')}`)
      const isNew = async (): Promise<boolean> => (await vault.valueFor('ROTATED')) === 'after-rotation'
      const noticed = await until('the new value', isNew, TIME_TO_NOTICE_MS).catch(() => false)
      await vault.ask('set', 'LATER', 'saved-later')
      return { noticed, kept: vault.text.match(/# Mine\.|\w+-rotation|saved-later/g) }
    },
    expected: { noticed: true, kept: ['# Mine.', 'after-rotation', 'saved-later'] },
    control: {
      why: 'The file is not watched.',
      setup: { patches: [vaultRow, [{ id: 'credentials', config: { watch: false } }]] },
      mustFail: ['noticed'],
    },
  }),

  trial({
    id: 'settings/credential-file-damaged',
    claim:
      'A credentials file that does not parse is not overwritten or quoted in the error, and the last good values stay in use.',
    source,
    given: { damage: 'TYPO: "half-a-secret\n' },
    async act(vault, { damage }) {
      await vault.ask('set', 'GOOD', 'good')
      const sound = vault.text
      writeFileSync(vault.file, sound + damage)
      const { error } = (await vault.ask('set', 'MORE', 'more')) ?? {}
      const seen = {
        quoted: error?.includes('half-a-secret'),
        untouched: vault.text === sound + damage,
        value: await vault.valueFor('GOOD'),
      }
      writeFileSync(vault.file, sound)
      return seen
    },
    expected: { quoted: false, untouched: true, value: 'good' },
    control: { why: 'The file is sound.', given: { damage: '' }, mustFail: ['quoted', 'untouched'] },
  }),

  trial({
    id: 'settings/credential-file-exposed',
    claim: 'A credentials file that its group or others can read is refused, with the `chmod` that mends it.',
    source,
    given: { modes: [0o640, 0o604] },
    async act(vault, { modes }) {
      await vault.ask('set', 'PRIVATE', 'private')
      const cures = []
      for (const mode of modes) {
        chmodSync(vault.file, mode)
        cures.push(/chmod \d+/.exec((await vault.ask('set', 'MORE', `with-${mode}`))?.error ?? '')?.[0])
      }
      chmodSync(vault.file, 0o600)
      return { cures }
    },
    expected: { cures: ['chmod 600', 'chmod 600'] },
    control: { why: 'Only its owner can read it.', given: { modes: [0o600, 0o700] }, mustFail: ['cures'] },
  }),
]
