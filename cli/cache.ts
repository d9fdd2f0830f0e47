import type { Command } from 'commander'
import { cacheContents, clearCache } from '../kit/runtimes/cache-contents.ts'
import { installLocked } from '../kit/runtimes/install-locked.ts'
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
    .description('install the locked DSH if it is not there yet, and print its folder')
    .addHelpText('after', '\nExample:\n  dsh-kit cache install')
    .action(async () => console.log(await installLocked()))
  command
    .command('clear')
    .description('delete what the kit installed; the next run installs what it needs again')
    .addHelpText('after', '\nExample:\n  dsh-kit cache clear')
    .action(() => {
      clearCache()
      console.log(`Cleared ${cacheDir()}`)
    })
}
