import { dirname } from 'node:path'
import type { Command } from 'commander'
import { cacheContents, clearCache } from '../kit/runtimes/cache-contents.ts'
import { LOCKED, LOCKED_FROM_NPM } from '../kit/runtimes/locks.ts'
import { resolveRuntime } from '../kit/runtimes/resolve.ts'
import { inMib } from '../files/limits.ts'
import { cacheDir } from '../launcher/cache-dir.js'

export function define(command: Command): void {
  command
    .description('Show, fill or clear what the kit has installed. DSH_KIT_CACHE chooses the folder.')
    .addHelpText('after', '\nExample:\n  dsh-kit cache\n  dsh-kit cache clear')
  command
    .command('show', { isDefault: true })
    .description('print the folder, and what it holds')
    .addHelpText('after', '\nExample:\n  dsh-kit cache show')
    .action(() => {
      console.log(cacheDir())
      for (const { name, bytes } of cacheContents()) console.log(`  ${inMib(bytes).padStart(10)}  ${name}`)
    })
  command
    .command('install')
    .description('install a DSH if it is not there yet, and print its folder')
    .argument('[version]', `a version or dist-tag; the locked ones are ${LOCKED.join(' and ')}`, LOCKED_FROM_NPM)
    .addHelpText('after', `\nExample:\n  dsh-kit cache install ${LOCKED[0]}`)
    .action(async (version: string) => console.log(dirname((await resolveRuntime(version)).root)))
  command
    .command('clear')
    .description('delete what the kit installed; the next run installs what it needs again')
    .addHelpText('after', '\nExample:\n  dsh-kit cache clear')
    .action(() => {
      clearCache()
      console.log(`Cleared ${cacheDir()}`)
    })
}
