import { chmodSync } from 'node:fs'
import { js, patchText, type Row } from 'dsh-kit'
import { disable, insert, pluginRow } from '../../support/core/rows.ts'
import { Desk } from '../../support/trials/desk.ts'
import { INSIDE, inside } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const PROFILE_PATCH = 'profiles/bare/cordis.patch.yml'

const tunable = (id: string, config: object = {}): Row => ({
  ...pluginRow('settings/tunable', { name: id, ...config }),
  id,
})

/** Each trial changes a row of its own. They are in the profile's patch, since a saved setting cannot outrank `--patch`. */
const ROWS = [
  tunable('layered', { level: 2, window: { width: 80 } }),
  tunable('secretive', { passwords: { root: 'hush-base' } }),
  tunable('computed', { name: js("'comp' + 'uted'") }),
  ...['busy', 'strict', 'pinned', 'imported', 'unsaved', 'listed', 'stale', 'mixed'].map((id) => tunable(id)),
]

export const settingsTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: ['commands', 'credentials', ...line.providersOf('settings')],
    patches: [INSIDE, disable('agent-default-model', 'llm-deepseek')],
    env: { FROM_SHELL: 'shell', BLANK: '' },
  }),
  async start({ dsh, line }) {
    const stock = line.adapters[line.stockWire]
    const models = [
      { id: 'default-model', name: '@deepseek-ai/dsh-agent-default-model', config: stock.selection },
      { id: 'stock-adapter', name: stock.package, config: { baseURL: dsh.model.url } },
      { id: 'general-adapter', name: '@deepseek-ai/dsh-llm-pi-ai' },
    ]
    dsh.home.write(PROFILE_PATCH, patchText(insert(...ROWS, ...models)))
    dsh.home.write('cordis.patch.yml', patchText([{ id: 'pinned', config: { name: 'pinned', level: 9 } }]))
    // Both files are as DSH 0.1 writes them.
    dsh.home.write('settings.yaml', 'gone:\n  level: 3\nimported:\n  level: 4\n')
    dsh.home.write('.credentials.yaml', '# Mine.\nFROM_FILE: "a: b"\n')
    chmodSync(dsh.home.at('.credentials.yaml'), 0o600)
    dsh.workspace.write('.env', 'FROM_PROJECT=project\n')
    dsh.home.write('.env', 'FROM_HOME=home\nBLANK=home\n')
    const warm = await dsh.warm()
    // DSH 0.2 takes the old settings over after its start, and holds the lock of the patch meanwhile.
    await inside(new Desk(dsh, warm, 'start'), ({ ctx, soon }) => soon(() => ctx.get('imported')().level === 4))
    return (name) => new Desk(dsh, warm, name)
  },
})
