import { existsSync, globSync, statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { InputError } from '../../../files/errors.ts'
import { shownPath } from '../../../files/files.ts'
import { loadScenarios, type Scenario } from './load.ts'

/** The files named, and the scenario files below the folders named. */
export function findScenarioFiles(paths: string[]): string[] {
  const files = paths.flatMap((path) => {
    if (!existsSync(path)) throw new InputError(`${shownPath(path)}: no such file or folder. Check the path.`)
    if (!statSync(path).isDirectory()) return resolve(path)
    // Node's own glob gives a linked file, and stays out of linked folders.
    const options = { cwd: resolve(path), exclude: (name: string) => basename(name) === 'node_modules' }
    const found = globSync('**/*.dsh.{yaml,yml}', options).toSorted()
    if (found.length > 0) return found.map((file) => resolve(path, file))
    throw new InputError(
      `found no scenarios: there is no *.dsh.yaml file in ${resolve(path)}. Write one, or run "dsh-kit check PLUGIN --init".`,
    )
  })
  return [...new Set(files)]
}

/** A whole name picks that scenario alone; any other text picks those whose names hold it. */
function selectScenarios(file: string, name: string | undefined): Scenario[] {
  const scenarios = loadScenarios(file)
  if (name === undefined) return scenarios
  const exact = scenarios.filter((scenario) => scenario.name === name)
  return exact.length > 0 ? exact : scenarios.filter((scenario) => scenario.name.includes(name))
}

/** Reads every file, and reports the problems of all of them at once. */
export function readScenarios(files: string[], name: string | undefined): Scenario[] {
  const problems: string[] = []
  const scenarios = files.flatMap((file) => {
    try {
      return selectScenarios(file, name)
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      problems.push(error.message)
      return []
    }
  })
  if (problems.length > 0) throw new InputError(problems.join('\n'))
  if (scenarios.length === 0) throw new InputError(`found no scenarios whose name holds "${name}". Check --name.`)
  return scenarios
}
