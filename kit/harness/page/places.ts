// From a frame in the page to a line of a plugin's own file. DSH 0.2 joins many packages into one script.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Manifest } from '../../runtimes/packages.ts'

export interface Origin {
  package: string
  /** `file:line` */
  place: string
}

const FRAME = /(http:\/\/[\d.:]+\/plugins\/\S+?):(\d+):\d+/g

/** DSH replaces these last lines as it serves a script. */
const TRAILERS = /(?:\/\/# source(?:Mapping)?URL=.*\s*){1,2}$/

/** The file of a package's browser half, relative to its folder. */
export function clientFileOf({ exports }: Manifest): string | undefined {
  const entry = (exports as Record<string, string | { default?: unknown } | null> | undefined)?.['./client']
  const file = typeof entry === 'string' ? entry : entry?.default
  return typeof file === 'string' ? file : undefined
}

export class Places {
  /** The file of each plugin's browser half. */
  readonly #files: Map<string, string>
  readonly #fetchText: (url: string) => Promise<string>
  readonly #scripts = new Map<string, Promise<string>>()

  constructor(files: Map<string, string>, fetchText: (url: string) => Promise<string>) {
    this.#files = files
    this.#fetchText = fetchText
  }

  /** The innermost frame that is in a plugin. */
  async originOf(stack: string): Promise<Origin | undefined> {
    for (const [, url = '', line] of stack.matchAll(FRAME)) {
      for (const [name, file] of this.#files) {
        const place = await this.#placeIn(name, file, url, Number(line))
        if (place) return { package: name, place }
      }
    }
    return undefined
  }

  async #placeIn(name: string, file: string, url: string, line: number): Promise<string | undefined> {
    const served = url.replace(/^.*?\/plugins\/(?:\?\?)?|[?&]rev=.*$/g, '').split(',')
    const own = served.find((path) => dirname(path) === name)
    const path = own?.endsWith('/client.js') ? file : own && join(dirname(file), own.slice(name.length))
    if (!path || !existsSync(path)) return undefined
    const source = readFileSync(path, 'utf8').replace(/^\uFEFF/, '')
    const length = lineCount(source.trimEnd())
    // An unclosed bracket is noticed only after the file's end.
    if (served.length === 1) return `${path}:${Math.min(line, length)}`

    if (!this.#scripts.has(url))
      this.#scripts.set(
        url,
        this.#fetchText(url).catch(() => ''),
      )
    const script = (await this.#scripts.get(url)) ?? ''
    const code = source.replace(TRAILERS, '').trimEnd()
    const start = script.indexOf(code)
    const inFile = line - lineCount(script.slice(0, start)) + 1
    return start >= 0 && inFile >= 1 && inFile <= lineCount(code) ? `${path}:${inFile}` : undefined
  }
}

function lineCount(text: string): number {
  return text.split(/\r\n|[\n\r\u2028\u2029]/).length
}
