import { execa } from 'execa'
import { Folder } from '../kit/harness/home/folder.ts'
import { KIT_BIN } from '../files/kit-files.ts'
import { tempFolder } from '../kit/process/temp.ts'
import { besideBareTurns } from './bare-turn.ts'
import { type Benchmark, type Figure, inBareTurns } from './figure.ts'
import { timed } from './timing.ts'

const ROUNDS = 3

const MANIFEST = { name: 'dsh-shout', version: '1.0.0', type: 'module', dsh: { bundle: { patch: 'cordis.patch.yml' } } }
const PLUGIN = `import { defineTool } from '@deepseek-ai/dsh-tools'
export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register(defineTool({
    name: 'shout',
    description: 'Shouts a text.',
    parameters: { text: { type: 'string', required: true } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: async ({ text }) => text.toUpperCase(),
  }))
}`

const HALF = `window.__ModuleLoader__.load({ id: 'dsh-shout', factory: (require) => ({
  inject: ['slots'],
  apply(ctx) {
    const seat = { name: 'conversation.composer.dock', id: 'shout' }
    ctx.slots.inject(seat.name, () => ctx.slots.register(seat, () => require('react').createElement('b', null, 'Shout')))
  },
}) })`

const WITH_HALF = {
  ...MANIFEST,
  exports: { '.': './index.js', './client': './client.js', './package.json': './package.json' },
  dsh: { ...MANIFEST.dsh, client: { platform: 'web' } },
}

const SUBJECTS = [
  { what: 'a small package', manifest: MANIFEST, most: 6, step: 'tools' },
  { what: 'a small package with its page', manifest: WITH_HALF, most: 10, step: 'page' },
]

export function smallPackage(path: string): Folder {
  const folder = new Folder(path)
  folder.write('package.json', JSON.stringify(MANIFEST))
  folder.write('cordis.patch.yml', '- insert: [{ id: shout, name: dsh-shout }]\n')
  folder.write('index.js', PLUGIN)
  return folder
}

const benchmark: Benchmark = async () => {
  const temp = tempFolder('bench-check')
  const folder = smallPackage(temp.path)
  folder.write('client.js', HALF)
  const figures: Figure[] = []
  for (const { what, manifest, most, step } of SUBJECTS) {
    folder.write('package.json', JSON.stringify(manifest))
    // execa throws if the check fails, so only a whole run is timed.
    const check = async (): Promise<void> => {
      const { all } = await execa(process.execPath, [KIT_BIN, 'check', folder.path], {
        all: true,
        env: { NO_COLOR: '1' },
      })
      if (!all.includes(`pass  check/${step}`)) throw new Error(`check did not try its ${step}:\n${all}`)
    }
    figures.push(
      inBareTurns(`check on ${what}, whole command`, await besideBareTurns(ROUNDS, () => timed(check)), most),
    )
  }
  temp.remove()
  return figures
}

export default benchmark
