import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { openDsh } from 'dsh-kit'
import { expect, test } from 'vitest'
import { installLocked } from '../../../kit/runtimes/install-locked.ts'
import { scratch } from '../../support/cli.ts'

const locked = await installLocked()
const dshPackage = join(locked, 'node_modules/@deepseek-ai/dsh')

const forms = {
  'a folder that has it installed': () => locked,
  'the package': () => dshPackage,
  'its executable': () => join(locked, 'node_modules/.bin/dsh'),
  'a wrapper script': (folder) => {
    chmodSync(folder.write('dsh', `#!/bin/sh\nexec node '${dshPackage}/lib/bin.js' "$@"\n`), 0o755)
    return folder.at('dsh')
  },
}

test.concurrent.for(Object.keys(forms))('--dsh takes %s', async (form) => {
  using folder = scratch()
  await using dsh = await openDsh({ dsh: forms[form](folder), profile: 'bare', model: ['Hi.'] })
  expect([dsh.version, (await dsh.headless('Hi.')).stdout]).toEqual(['0.1.0-rc.8', 'Hi.\n'])
})
