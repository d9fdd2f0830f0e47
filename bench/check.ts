import { execa } from 'execa'
import { Folder } from '../kit/harness/home/folder.ts'
import { KIT_BIN } from '../files/kit-files.ts'
import { tempFolder } from '../kit/process/temp.ts'
import type { Benchmark } from './figure.ts'
import { medianMs } from './timing.ts'

const ROUNDS = 3
const MOST_BARE_TURNS = 8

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

const benchmark: Benchmark = async ({ bareTurnMs }) => {
  const temp = tempFolder('bench-check')
  const folder = new Folder(temp.path)
  folder.write('package.json', JSON.stringify(MANIFEST))
  folder.write('cordis.patch.yml', '- insert: [{ id: shout, name: dsh-shout }]\n')
  folder.write('index.js', PLUGIN)
  // execa throws if the check fails, so only a whole run is timed.
  const turns = (await medianMs(ROUNDS, () => execa(process.execPath, [KIT_BIN, 'check', folder.path]))) / bareTurnMs
  temp.remove()
  return [
    {
      name: 'check on a small package, whole command',
      value: `${turns.toFixed(1)} bare turns`,
      target: `at most ${MOST_BARE_TURNS}`,
      met: turns <= MOST_BARE_TURNS,
    },
  ]
}

export default benchmark
