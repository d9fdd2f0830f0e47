import { dirname, extname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { globSync } from 'tinyglobby'
import { z } from 'zod'
import { CAPABILITIES } from '../kit/harness/capabilities.ts'
import { kitModule } from '../files/kit-files.ts'
import { InputError, messageOf } from '../files/errors.ts'
import { readBytes, shownPath } from '../files/files.ts'
import { validateValue } from '../files/validate.ts'
import { type Contract, onLine } from './contract.ts'
import { LINE_NAMES, type LineName, NEWEST } from '../kit/harness/lines/index.ts'

export interface Entry {
  /** As it reads on the line that was asked for. */
  contract: Contract
  /** The user's file that it came from; absent for the kit's own. */
  file?: string
}

/** The kit's own contracts use each line's stock adapter. Users' files were written for one wire on every line. */
const USERS_DEFAULTS = { wire: 'messages' } as const

const code = z.custom((value) => typeof value === 'function', 'expected a function').optional()
const anything = z.unknown().optional()

const contractSchema = z
  .strictObject({
    id: z.string().regex(/^[\w.-]+\/[\w./-]+$/, 'expected area/name, in letters, digits and dashes'),
    claim: z.string().min(1),
    source: z.string().optional(),
    hazard: z.string().optional(),
    needs: z.array(z.enum(CAPABILITIES)).optional(),
    setup: anything,
    given: anything,
    leavesOut: z.array(z.string()).optional(),
    scene: anything,
    run: code,
    judge: code,
    control: z
      .strictObject({ why: z.string(), setup: anything, given: anything, mustFail: z.array(z.string()).min(1) })
      .refine(({ setup, given }) => setup || given, 'a control must change something: give it `setup` or `given`'),
  })
  .refine(
    ({ run, scene, judge }) => (run ? !scene && !judge : scene && judge),
    'give either `run`, or `scene` and `judge`',
  )

/** Which contracts to load. The whole catalogue takes as long as a boot. */
export interface Sources {
  /** The user's files. */
  files: string[]
  /** The kit's own areas, each a folder; without the list, all. Those that the user's ids name come too. */
  areas?: string[]
}

export function areaOf(id: string): string {
  return id.split('/', 1).join('')
}

export function sourcesOf(entries: Entry[]): Sources {
  const files = new Set(entries.flatMap(({ file }) => file ?? []))
  return { files: [...files], areas: [...new Set(entries.map(({ contract }) => areaOf(contract.id)))] }
}

/** The kit's contracts, area by area, and then those in the user's files. */
export async function loadContracts({ files, areas }: Sources, line: LineName = NEWEST): Promise<Entry[]> {
  const theirs = (await Promise.all(files.map(userContracts))).flat()
  const wanted = areas && new Set([...areas, ...theirs.map(({ contract }) => areaOf(contract.id))])
  const here = kitModule('verify/catalogue')
  const folder = join(dirname(here), 'contracts')
  const ownFiles = globSync(`*/*${extname(here)}`, { cwd: folder, ignore: '**/*.d.ts' })
    .filter((file) => wanted?.has(areaOf(file)) ?? true)
    .toSorted()
  const own = await Promise.all(ownFiles.map((file) => exportsOf(join(folder, file))))
  const entries: Entry[] = [...own.flat().map((contract) => ({ contract })), ...theirs]

  const seen = new Set<string>()
  for (const { contract, file } of entries) {
    if (seen.has(contract.id))
      throw new InputError(`${file ?? 'catalogue'}: the id "${contract.id}" is already taken. Choose another.`)
    seen.add(contract.id)
  }
  return entries.map((entry) => ({ ...entry, contract: onLine(entry.contract, line) }))
}

async function exportsOf(file: string): Promise<Contract[]> {
  const exported: unknown = (await import(pathToFileURL(file).href)).default
  return [exported ?? []].flat() as Contract[]
}

/** The kit's own files go through this in its tests, and not at each start. */
export async function contractsIn(file: string): Promise<Contract[]> {
  const contracts = await exportsOf(file)
  for (const [index, contract] of contracts.entries()) {
    const where = `${shownPath(file)}: contract ${contract?.id ?? index + 1}`
    for (const line of LINE_NAMES)
      validateValue(contractSchema, contract instanceof Object ? onLine(contract, line) : contract, where)
  }
  return contracts
}

async function userContracts(file: string): Promise<Entry[]> {
  readBytes(file)
  const contracts = await contractsIn(resolve(file)).catch((error: unknown) => {
    throw error instanceof InputError ? error : new InputError(`${file}: the file does not load: ${messageOf(error)}`)
  })
  if (contracts.length === 0)
    throw new InputError(`${file}: no contract here. Write: export default defineContract({ … })`)
  return contracts.map((contract) => ({ contract: { ...contract, defaults: USERS_DEFAULTS }, file }))
}
