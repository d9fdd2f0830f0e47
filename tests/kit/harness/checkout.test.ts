import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { openDsh } from 'dsh-kit'
import { afterAll, expect, test } from 'vitest'
import { ADD_ONS } from '../../../kit/runtimes/add-ons.ts'
import { installLocked } from '../../../kit/runtimes/install-locked.ts'
import { dshKit, scratch } from '../../support/cli.ts'

const modules = join(await installLocked(), 'node_modules')
const checkout = scratch()
afterAll(() => checkout[Symbol.dispose]())

function link(path, target) {
  mkdirSync(dirname(checkout.at(path)), { recursive: true })
  symlinkSync(target, checkout.at(path))
}

// As pnpm lays out DSH's repository: its packages stand outside node_modules, and the launcher cannot see the add-ons.
const OWN = { '@deepseek-ai/dsh': 'apps/cli', '@deepseek-ai/dsh-app-boot': 'packages/boot/app-boot' }
for (const [name, folder] of Object.entries(OWN)) cpSync(join(modules, name), checkout.at(folder), { recursive: true })
const scoped = readdirSync(join(modules, '@deepseek-ai')).map((name) => `@deepseek-ai/${name}`)
for (const name of [...scoped, ...readdirSync(modules).filter((other) => !/^(?:\.|@deepseek-ai)/.test(other))]) {
  const target = OWN[name] ? checkout.at(OWN[name]) : join(modules, name)
  link(`node_modules/.pnpm/node_modules/${name}`, target)
  if (!ADD_ONS.includes(name)) link(`node_modules/${name}`, target)
}

test.concurrent("a checkout's add-ons are found, though its launcher does not depend on them", async () => {
  const args = ['verify', 'sdk/run-result', 'acp/initialize', '--dsh', checkout.path, '--json', '-']
  const { results } = JSON.parse((await dshKit(args)).stdout)
  expect(results.map(({ status, via }) => `${status} via ${via}`)).toEqual(['pass via add-on', 'pass via add-on'])
})

test.concurrent("a plugin's syntax error is placed in the plugin, not in the checkout", async () => {
  using folder = scratch({ 'typo.mjs': 'export function apply() {\n  let let\n}' })
  await using dsh = await openDsh({ dsh: checkout.path, profile: 'bare', plugins: [folder.at('typo.mjs')] })
  await expect(dsh.assert(await dsh.headless('Hi.'))).rejects.toThrow(/typo\.mjs:2: The row/)
})

test.concurrent('record, too, places the error in the plugin', async () => {
  using folder = scratch({ 'typo.mjs': 'export function apply() {\n  let let\n}' })
  await using dsh = await openDsh({ profile: 'bare' })
  await dsh.headless('Hi.')
  const args = ['record', dsh.sessions()[0].path, '--plugin', 'typo.mjs', '--dsh', checkout.path]
  expect((await dshKit(args, { cwd: folder.path })).stderr).toMatch(/^typo\.mjs:2: The row/m)
})
