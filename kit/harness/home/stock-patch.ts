// The patches of DSH's own bundles are long, and each run needs their rows. So their data is kept in the cache, under
// the hash of their text.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { readText, writeText } from '../../../files/files.ts'
import { KIT_VERSION } from '../../../files/kit-files.ts'
import { JsExpression, parseYaml, type YamlFile } from '../../../files/yaml-file.ts'
import { cacheDir } from '../../../launcher/cache-dir.js'

const JS_KEY = '!!js'

const byFile = new Map<string, YamlFile>()

/** As `readYaml`, once in a process. The text is parsed only if it is new, or a line of it is asked for. */
export function readStockPatch(path: string): YamlFile {
  const patch = byFile.get(path) ?? read(path)
  byFile.set(path, patch)
  return patch
}

function read(path: string): YamlFile {
  const text = readText(path)
  let file: YamlFile | undefined
  const parsed = (): YamlFile => (file ??= parseYaml(text, path))
  const hash = createHash('sha256').update(KIT_VERSION).update(text).digest('hex').slice(0, 16)
  return {
    path,
    data: storedOr(join(cacheDir(), 'surveys', `${hash}-patch.json`), () => parsed().data),
    get document() {
      return parsed().document
    },
    line: (at) => parsed().line(at),
    place: (at) => parsed().place(at),
    typed: (at) => parsed().typed(at),
  }
}

function storedOr(file: string, parse: () => unknown): unknown {
  try {
    return fromJson(readFileSync(file, 'utf8'))
  } catch {
    const data = parse()
    const json = JSON.stringify(data, (_key, value) =>
      value instanceof JsExpression ? { [JS_KEY]: value.source } : value,
    )
    try {
      // YAML has values that JSON lacks, such as .inf.
      if (isDeepStrictEqual(fromJson(json), data)) writeText(file, json)
    } catch {
      // A cache that cannot be written only costs time.
    }
    return data
  }
}

function fromJson(json: string): unknown {
  return JSON.parse(json, (_key, value) =>
    typeof value?.[JS_KEY] === 'string' ? new JsExpression(value[JS_KEY]) : value,
  )
}
