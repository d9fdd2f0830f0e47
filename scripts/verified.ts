// Writes VERIFIED.md, docs/verified/ and the page of differences,
// from the results files given or from a run on each locked DSH.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { writeText } from '../files/files.ts'
import { tempFolder } from '../kit/process/temp.ts'
import { mergeShards } from '../kit/report/merge.ts'
import { readResults } from '../kit/report/read-results.ts'
import { exitCodeOf } from '../kit/report/verdict.ts'
import { LOCKED } from '../kit/runtimes/locks.ts'
import { DIFFERENCES, differencesPage } from './verified/differences.ts'
import { committedPages, verifiedPages } from './verified/pages.ts'

const CHECKOUT = join(import.meta.dirname, '..')

async function runCatalogue(): Promise<string> {
  const file = join(tempFolder('verified').path, 'results.json')
  const args = ['verify', ...LOCKED.flatMap((version) => ['--dsh', version]), '--json', file]
  await execa(process.execPath, [join(CHECKOUT, 'bin', 'dsh-kit.js'), ...args], { stdio: 'inherit', reject: false })
  return file
}

const given = process.argv.slice(2)
const files = given.length > 0 ? given : [await runCatalogue()]
const runs = mergeShards(files.flatMap((name) => readResults(name).map((run) => ({ name, run })))).map(({ run }) => run)
const pages = verifiedPages(runs)
for (const [path, text] of pages) writeText(join(CHECKOUT, path), text)
for (const path of committedPages(CHECKOUT).keys()) if (!pages.has(path)) rmSync(join(CHECKOUT, path))
writeText(join(CHECKOUT, DIFFERENCES), await differencesPage(runs))
console.log(`Wrote ${DIFFERENCES}, VERIFIED.md and ${pages.size - 1} pages in docs/verified/.`)
process.exitCode = exitCodeOf(...runs)
