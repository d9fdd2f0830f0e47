import { refusalsOnStderr } from '../harness/boot/stderr.ts'
import { exemptionsOffered } from '../harness/plugin-command.ts'
import { type InstalledPackage, nearestPackage } from '../runtimes/packages.ts'
import { admits, type Range, rangeIn } from '../runtimes/range.ts'
import type { Dsh } from '../testing/dsh.ts'

/** What one plugin meets at DSH's version gate. Under `--ignore-range` it gets through by DSH's own exemption. */
export class Gate {
  /** What the plugin declares, once its package.json has been seen. */
  range: Range | undefined
  readonly #exempted = new Set<string>()
  readonly #profile: string
  readonly #ignoresRange: boolean

  constructor(profile: string, ignoresRange: boolean) {
    this.#profile = profile
    this.#ignoresRange = ignoresRange
  }

  get isExempted(): boolean {
    return this.#exempted.size > 0
  }

  /** For a companion, whose range is its own. */
  forAnother(): Gate {
    return new Gate(this.#profile, this.#ignoresRange)
  }

  /** For a folder or a lone file, which DSH judges by the nearest package.json above it. */
  async beforeLoading(dsh: Dsh, path: string): Promise<void> {
    const manifest = nearestPackage(path)?.manifest
    this.range = rangeIn(manifest ?? {})
    if (manifest && !admits(this.range, dsh.version)) await this.#exempt(dsh, `${manifest.name}@${manifest.version}`)
  }

  /** Gives true if "dsh plugin add" refused the plugin for its range, and can now be tried again. */
  async afterInstalling(dsh: Dsh, installed: InstalledPackage | undefined, stderr: string): Promise<boolean> {
    if (installed) this.range = rangeIn(installed.manifest)
    const [refusal] = refusalsOnStderr(stderr)
    if (installed || !refusal?.ranges) return false
    this.range ??= refusal.ranges
    const { size } = this.#exempted
    // A bundle's rows may load other packages, which DSH names one by one.
    for (const name of [refusal.name, ...exemptionsOffered(stderr)]) await this.#exempt(dsh, name)
    return this.#exempted.size > size
  }

  /** A DSH with no gate has no such command, and needs none. */
  async #exempt(dsh: Dsh, nameAndVersion: string): Promise<void> {
    if (!this.#ignoresRange || this.#exempted.has(nameAndVersion)) return
    const flags = ['--dsh-version', dsh.version, '--accept-risk']
    const { exit } = await dsh.cli(['plugin', '--profile', this.#profile, 'allow-version', nameAndVersion, ...flags])
    if (exit === 0) this.#exempted.add(nameAndVersion)
  }
}
