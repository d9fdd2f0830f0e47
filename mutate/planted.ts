// Regressions that someone chose, in place of seeded ones.
import { hash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { z } from 'zod'
import { InputError } from '../files/errors.ts'
import { lineFinder } from '../files/syntax.ts'
import { validateFile } from '../files/validate.ts'
import { readYaml } from '../files/yaml-file.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { ownerOf } from './reach.ts'
import { clashes, type Mutant } from './sample.ts'

const plantedSchema = z
  .array(z.strictObject({ file: z.string(), from: z.string().min(1), to: z.string(), effect: z.string().optional() }))
  .min(1)

export function readPlanted(path: string, { root }: Pick<Runtime, 'root'>, all: Mutant[]): Mutant[] {
  const list = readYaml(path)
  const planted: Mutant[] = []
  for (const [at, { file: typed, from, to, effect }] of validateFile(plantedSchema, list).entries()) {
    const refusal = (key: string, why: string): InputError => new InputError(`${list.place([at, key])}: ${why}`)
    const file = relative(root, join(root, typed))
    if (file.startsWith('..') || !/\.(?:js|ya?ml|json|md)$/.test(file) || !existsSync(join(root, file)))
      throw refusal('file', `this DSH has no text file ${typed}. Give its path from the runtime's node_modules.`)
    const text = readFileSync(join(root, file), 'utf8')
    const start = text.indexOf(from)
    if (start < 0) throw refusal('from', `${file} does not hold this text. Copy it exactly, with its tabs.`)
    if (start !== text.lastIndexOf(from)) throw refusal('from', `${file} holds this text twice. Quote more of it.`)
    if (from === to) throw refusal('to', 'this changes nothing. Give another text than `from`.')

    const changeAt = start + from.split('').findIndex((unit, offset) => unit !== to[offset])
    const inFile = all.filter((other) => other.file === file)
    const mutant: Mutant = {
      id: hash('sha256', JSON.stringify([file, from, to])).slice(0, 12),
      place: inFile.toSorted((a, b) => Math.abs(a.start - changeAt) - Math.abs(b.start - changeAt))[0]?.place,
      kind: 'planted',
      package: ownerOf(join(root, file)),
      file,
      start,
      end: start + from.length,
      to,
      line: lineFinder(text)(start),
      effect,
    }
    if (clashes(mutant, planted))
      throw refusal('from', 'an earlier entry changes some of the same text. Put them in two lists.')
    planted.push(mutant)
  }
  return planted
}
