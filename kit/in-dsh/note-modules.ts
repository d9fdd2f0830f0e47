// Notes which of DSH's own modules a boot starts from, so that a later process can import them ahead.
import module from 'node:module'
import { dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import { report, settings } from './settings.ts'

const runtime = pathToFileURL(settings.runtimeRoot).href
/** The launcher's own files act as they load. */
const launcher = `${pathToFileURL(dirname(settings.bin)).href}/`
const urls = new Set<string>()

module.registerHooks({
  resolve(specifier, context, next) {
    const resolved = next(specifier, context)
    const isImported = ![...context.conditions].includes('require') && specifier.startsWith('@deepseek-ai/')
    const isDshs = resolved.url.startsWith(runtime) && !resolved.url.startsWith(launcher)
    // An add-on gets its shims only as it loads.
    if (isImported && isDshs && !/\/dsh-(?:webhook|hook)|\.json$/.test(resolved.url)) urls.add(resolved.url)
    return resolved
  },
})
process.on('exit', () => report({ type: 'note', topic: 'modules', data: [...urls] }))
