// Adds to an unpacked tree what its wheel leaves out. It may be run again, also on a tree that is in use.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { EnvironmentError } from '../../../files/errors.ts'
import type { TempFolder } from '../../process/temp.ts'
import { WHEEL_LOCK } from '../locks.ts'
import { type InstalledPackage, SCOPE } from '../packages.ts'
import type { Report } from '../progress.ts'
import { type Provenance, readProvenance, writeProvenance } from '../provenance.ts'
import { NotServedError } from './find.ts'
import { copyProgram, findWithin, packagesBelow } from './mend.ts'
import { fromLender, fromNpm } from './sources.ts'

interface Job {
  tree: string
  dsh: InstalledPackage
  work: TempFolder
  report: Report
  provenance: Provenance
}

/** Packages that work only together, and so come from one release. */
interface AddOn {
  names: string[]
  borrow?: (job: Job, names: string[]) => Promise<{ folder: string | undefined; version: string }>
}

const CLIENT_VERSION = '0.0.1-rc.1'

const ofLender: AddOn['borrow'] = async ({ report }) => ({
  folder: await fromLender(report),
  version: WHEEL_LOCK.lender.version,
})
const oldClient: AddOn['borrow'] = async ({ work }, names) => ({
  folder: await fromNpm(names, CLIENT_VERSION, work),
  version: CLIENT_VERSION,
})

const ADD_ONS: AddOn[] = [
  { names: ['dsh-acp'] },
  { names: ['dsh-sdk-protocol', 'dsh-sdk-jsonrpc-server'] },
  { names: ['dsh-sdk-client'], borrow: oldClient },
  { names: ['dsh-webhook', 'dsh-webhook-github'], borrow: ofLender },
  { names: ['dsh-hook-protocol', 'dsh-hooks-claude-code', 'dsh-hooks-codex'], borrow: ofLender },
]

/** What cannot be had is noted, and the runtime works without it. If `strict`, a failed download ends the install. */
export async function complete(
  tree: string,
  dsh: InstalledPackage,
  { work, report, strict }: { work: TempFolder; report: Report; strict: boolean },
): Promise<void> {
  const job = { tree, dsh, work, report, provenance: readProvenance(tree) }
  const lacks: string[] = []
  const attempt = (what: string, step: Promise<void>): Promise<void> =>
    step.catch((error: unknown) => {
      if (!(error instanceof (strict ? NotServedError : EnvironmentError))) throw error
      lacks.push(`This DSH is without ${what} for now: ${error.message}`)
    })
  report('adding what the wheel leaves out')
  for (const each of packagesBelow(tree)) await attempt(`the programs of ${each.manifest.name}`, addPrograms(job, each))
  for (const addOn of ADD_ONS) await attempt(addOn.names.join(', '), supply(job, addOn))
  writeProvenance(tree, { ...job.provenance, lacks })
}

/** An executable cannot run a program from inside itself, so the wheel omits some that a package lists. */
async function addPrograms(job: Job, { folder, manifest }: InstalledPackage): Promise<void> {
  const list = join(folder, 'prebuilds.json')
  if (!manifest.name?.startsWith(SCOPE) || !existsSync(list)) return
  const { binaries = [] }: { binaries?: { path: string }[] } = JSON.parse(readFileSync(list, 'utf8'))
  const absent = binaries.map(({ path }) => path).filter((path) => !existsSync(join(folder, path)))
  if (absent.length === 0) return
  const source = await fromNpm([manifest.name], manifest.version, job.work)
  for (const path of absent) {
    const program = source && join(source, 'node_modules', manifest.name, path)
    if (!program || !existsSync(program))
      throw new EnvironmentError(`npm has no ${manifest.name}@${manifest.version} with ${path}.`)
    note(job, `${path}, which the wheel omits, was added from npm's ${manifest.name} ${manifest.version}.`)
    putInPlace(job, join(folder, path), (aside) => copyProgram(program, aside))
  }
}

async function supply(job: Job, addOn: AddOn): Promise<void> {
  const { tree, dsh, provenance } = job
  const names = addOn.names.map((name) => SCOPE + name).filter((name) => !findWithin(tree, name, dsh.folder))
  if (names.length === 0) return
  const own = await fromNpm(names, dsh.manifest.version, job.work)
  const { folder, version } = own
    ? { folder: own, version: dsh.manifest.version }
    : ((await addOn.borrow?.(job, names)) ?? {})
  if (!folder || !version) return
  provenance.added.push(...names)
  if (!own) for (const name of names) provenance.borrowed[name] = version
  const listed = new Intl.ListFormat('en').format(names.map((name) => name.slice(SCOPE.length)))
  note(
    job,
    own
      ? `Added from npm, at this DSH's own version: ${listed}.`
      : `Borrowed from DSH ${version}, since npm does not serve this release's own: ${listed}.`,
  )
  for (const name of names) copyPackage(job, folder, findWithin(folder, name, folder), tree)
}

/** Copies a package with what it depends on. Official packages are the tree's own wherever it has them. */
function copyPackage(job: Job, source: string, found: InstalledPackage | undefined, below: string): void {
  if (!found) return
  const target = join(below, 'node_modules', found.manifest.name)
  if (existsSync(target)) return
  const filter = (path: string): boolean => relative(found.folder, path) !== 'node_modules'
  putInPlace(job, target, (aside) => cpSync(found.folder, aside, { recursive: true, filter }))
  for (const name of Object.keys(found.manifest.dependencies ?? {})) {
    const wanted = findWithin(source, name, found.folder)
    const present = findWithin(job.tree, name, target)
    const own = name.startsWith(SCOPE) && findWithin(job.tree, name, job.dsh.folder)
    if (present && (own || present.manifest.version === wanted?.manifest.version)) continue
    if (own) copyPackage(job, job.tree, own, job.tree)
    else copyPackage(job, source, wanted, present ? target : job.tree)
  }
}

/** Said before it is done, so that nothing is ever in the tree unlabelled. */
function note({ tree, provenance }: Job, sentence: string): void {
  if (!provenance.additions.includes(sentence)) provenance.additions.push(sentence)
  writeProvenance(tree, provenance)
}

function putInPlace({ work }: Job, target: string, make: (aside: string) => void): void {
  const aside = join(mkdtempSync(join(work.path, 'part-')), 'part')
  make(aside)
  mkdirSync(dirname(target), { recursive: true })
  renameSync(aside, target)
}
