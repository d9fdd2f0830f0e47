// The plugin manager with a shell script as its `pnpmCommand`, so that any failure of an install can be had at once.
import { chmodSync, mkdirSync, rmSync } from 'node:fs'
import type { Patch, WarmDriver } from 'dsh-kit'
import { reporter, writeBundle } from '../../support/core/reporters.ts'
import { IMPORT_NOTE, insert } from '../../support/core/rows.ts'
import { Desk } from '../../support/trials/desk.ts'
import { INSIDE, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { type DefineTrial, trialsOn } from '../../support/trials/trials.ts'

const PROFILE = 'profiles/bare'
const EMPTY = {
  'package.json': '{"dsh":{"profile":{"bundles":[]}}}',
  'cordis.patch.yml': '[]',
  'pnpm-workspace.yaml': '{}',
}

const PNPM = `#!/bin/sh
[ "$1" = config ] && exec cat "$DIR/own"
echo "$*" >> "$DIR/calls"
. "$DIR/script"
`

export class Installer extends Desk {
  /** The address of a registry by this name. Nothing asks it. */
  registry(name: string): string {
    return `${this.dsh.model.url}/${name}/`
  }

  inProfile(file: string): string {
    return this.dsh.home.at(`${PROFILE}/${file}`)
  }

  saved(file: string): string | undefined {
    return this.dsh.home.read(this.inProfile(file))
  }

  save(file: string, text: string): void {
    this.dsh.home.write(this.inProfile(file), text)
  }

  /** Sets what pnpm does, in the profile's folder, and the registry that its own config names. */
  pnpm(script: string, own = 'own'): void {
    for (const [file, text] of Object.entries({ script, own: this.registry(own), calls: '' }))
      this.dsh.home.write(`pnpm/${file}`, text)
  }

  /** The calls since `pnpm` that start with one of these commands, with each registry by its name. */
  calls(command: RegExp): string[] {
    const calls = (this.dsh.home.read('pnpm/calls') ?? '').replaceAll(this.dsh.model.url, '').split('\n')
    return calls.filter((call) => command.test(call))
  }

  /** Puts a bundle among the profile's packages. Its plugin notes `says` under its name. */
  unpack(
    name: string,
    fields: object = {},
    patch: Patch = insert({ id: name, name: `${name}/plugin.js` }),
    says = 'on',
  ): void {
    writeBundle(this.dsh.home, this.inProfile(`node_modules/${name}`), { name, ...fields }, patch)
    this.save(`node_modules/${name}/plugin.js`, `${IMPORT_NOTE}\nexport const apply = () => note('${name}', '${says}')`)
  }

  select(dependencies: object, bundles: string[]): void {
    this.save('package.json', manifest(dependencies, bundles))
  }

  /** Calls a method of the manager. */
  manage(method: string, ...args: unknown[]): Promise<Data> {
    return inside(this, ({ services }: Data, asked) => services.pluginManager[asked.method](...asked.args), {
      method,
      args,
    })
  }

  /** Brings the running rows in line with the profile's files. */
  reload(): Promise<unknown> {
    return inside(this, ({ services: { hmr } }: Data) => hmr.runExclusive(() => hmr.reconcileProfile()))
  }
}

export const manifest = (dependencies: object, bundles: string[] = []): string =>
  JSON.stringify({ dependencies, dsh: { profile: { bundles } } })

/** A line of shell that records these dependencies, as `pnpm add` does. */
export const recording = (dependencies: object): string => `echo '${manifest(dependencies)}' > package.json`

export const failing = (output: string): string => `echo '${output}'; exit 1`

export const outcomeOf = ({ error, application }: Data): string => error?.code ?? application

const define = trialsOn({
  setup: {
    profile: 'bare',
    rows: ['commands', 'hmr', 'plugin-manager'],
    env: { KIT_API_KEY: 'secret', KIT_PLAIN: 'plain', pnpm_config_offline: 'true' },
    patches: [INSIDE, insert(reporter('from-the-command-line'))],
  },
  needs: ['plugin-manager'],
  async start({ dsh }) {
    const pnpmCommand = dsh.home.write('pnpm/pnpm', PNPM.replaceAll('$DIR', dsh.home.at('pnpm')))
    chmodSync(pnpmCommand, 0o755)
    const [registry, ...fallbackRegistries] = ['first', 'second', 'third'].map((name) => `${dsh.model.url}/${name}`)
    const config = { pnpmCommand, registry, fallbackRegistries }
    const patch = [
      { id: 'plugin-manager', config },
      { id: 'hmr', disabled: false, config: { root: [] } },
    ]
    const warm: WarmDriver = await dsh.warm({ patches: [patch] })
    return (name) => new Installer(dsh, warm, name)
  },
})

/** Each trial starts with an empty profile. */
export const installerTrial: DefineTrial<Installer> = (trial) =>
  define({
    ...trial,
    async act(desk, given) {
      for (const [file, text] of Object.entries(EMPTY)) desk.save(file, text)
      for (const file of ['pnpm-lock.yaml', '.plugin-manager'])
        rmSync(desk.inProfile(file), { recursive: true, force: true })
      mkdirSync(desk.inProfile('node_modules'), { recursive: true })
      desk.pnpm('exit 1')
      await desk.reload()
      return trial.act(desk, given)
    },
  })
