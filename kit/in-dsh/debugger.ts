// Waits for a debugger, and stops it on the first line of the first plugin that DSH loads.
import inspector from 'node:inspector'
import module from 'node:module'
import { isSubjects, pathOf } from './call-site.ts'
import { report } from './settings.ts'

const USUAL_PORT = 9229

inspector.open(USUAL_PORT, '127.0.0.1')
if (!inspector.url()) inspector.open(0, '127.0.0.1')
report({ type: 'note', topic: 'debugger', data: inspector.url() })
inspector.waitForDebugger()
// Node would otherwise wait at its exit until the debugger lets go.
process.on('exit', () => inspector.close())

let hasStopped = false
module.registerHooks({
  load(url, context, next) {
    const loaded = next(url, context)
    if (hasStopped || !isSubjects(pathOf(url)) || !loaded.source || loaded.format === 'json') return loaded
    hasStopped = true
    // On the same line, so that no line number changes.
    return { ...loaded, source: String(loaded.source).replace(/^(#!.*\n)?/, '$1debugger;') }
  },
})
