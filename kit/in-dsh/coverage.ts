// Counts which of the plugins' code runs. V8's own switch for that would count all of DSH too.
import { writeFileSync } from 'node:fs'
import { Session } from 'node:inspector'
import { join } from 'node:path'
import { isSubjects, pathOf } from './call-site.ts'

const folder = process.env.DSH_KIT_COVERAGE ?? ''
delete process.env.DSH_KIT_COVERAGE

const session = new Session()
session.connect()
session.post('Profiler.enable')
session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true })

process.on('exit', () => {
  session.post('Profiler.takePreciseCoverage', (_error, { result }) => {
    const own = result.filter(({ url }) => isSubjects(pathOf(url)))
    writeFileSync(join(folder, `coverage-${process.pid}-${Date.now()}.json`), JSON.stringify({ result: own }))
  })
})
