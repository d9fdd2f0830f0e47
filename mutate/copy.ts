import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { registerHooks } from 'node:module'
import { dirname, join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import { lineOf } from '../kit/harness/survey/line.ts'
import { STOCK_PROFILES, surveyStock } from '../kit/harness/survey/stock.ts'
import { withDefaults } from '../kit/process/defaults.ts'
import { type TempFolder, tempFolder } from '../kit/process/temp.ts'
import { resolveRuntime } from '../kit/runtimes/resolve.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { changed } from './changes.ts'
import type { Failure, Probe } from './probes.ts'
import type { Mutant } from './sample.ts'

const OWN_SIGNALS = `\nimport ${JSON.stringify(import.meta.resolve('./own-signals.ts'))}\n`

/** A copy of an installed runtime, made of hard links, that holds some mutants for the time of one probe. */
export class Copy {
  readonly #original: Runtime
  readonly #folder: TempFolder
  readonly #root: string
  readonly #location: string
  /** The files that are not as in the original. */
  #changed: string[] = []

  private constructor(original: Runtime) {
    const install = dirname(original.root)
    this.#original = original
    this.#folder = tempFolder('.copy', dirname(install))
    this.#root = join(this.#folder.path, relative(install, original.root))
    this.#location = join(this.#folder.path, relative(install, original.folder))
    // The kit imports a runtime's SDK client. A mutant must not load into this process, which would then keep it.
    const [copied, real] = [this.#folder.path, install].map((path) => pathToFileURL(path).href) as [string, string]
    registerHooks({ resolve: (specifier, context, next) => next(specifier.replace(copied, real), context) })
  }

  static async of(original: Runtime): Promise<Copy> {
    const copy = new Copy(original)
    await execa('cp', ['-al', `${dirname(original.root)}/.`, copy.#folder.path])
    // How to drive it and which rows it leaves out anyway are observed once, and must not be learnt from a mutant.
    const runtime = await resolveRuntime(copy.#location)
    await lineOf(runtime)
    for (const profile of STOCK_PROFILES) await surveyStock(runtime, profile)
    return copy
  }

  run(probe: Probe, mutants: Mutant[]): Promise<Failure[]> {
    const byFile = Map.groupBy(mutants, ({ file }) => file)
    for (const file of new Set([...this.#changed, ...byFile.keys()])) {
      const text = changed(readFileSync(join(this.#original.root, file), 'utf8'), byFile.get(file) ?? [])
      // Writing through the link would change the original too.
      rmSync(join(this.#root, file))
      writeFileSync(join(this.#root, file), byFile.has(file) && file.endsWith('.js') ? text + OWN_SIGNALS : text)
    }
    this.#changed = [...byFile.keys()]
    return withDefaults({ runtime: this.#location }, probe.run)
  }

  remove(): void {
    this.#folder.remove()
  }
}
