import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { EnvironmentError } from '../../../files/errors.ts'
import { causeOf, get, shown } from './http.ts'
import { type IndexSettings, indexSettings } from './settings.ts'
import { parseWheelName, type WheelName } from './wheel-name.ts'

export interface Wheel extends WheelName {
  url: URL
  sha256: string | undefined
}

interface Link {
  href: string
  sha256?: string
}

const ACCEPT = 'application/vnd.pypi.simple.v1+json, text/html;q=0.1'
const CURE = 'Check the network, or name another index with PIP_INDEX_URL.'

/** A project's wheels in the user's indexes. It asks no further once `isEnough` holds for one of them. */
export async function listWheels(project: string, isEnough: (wheel: Wheel) => boolean = () => false): Promise<Wheel[]> {
  const settings = indexSettings()
  const pages = [
    ...settings.findLinks.map(addressOf),
    ...settings.indexes.map((index) => new URL(`${project}/`, addressOf(index.replace(/\/*$/, '/')))),
  ]
  const wheels: Wheel[] = []
  const failures: string[] = []
  for (const page of pages) {
    try {
      wheels.push(...(await wheelsAt(page, settings)).filter((wheel) => wheel.project === project))
    } catch (error) {
      failures.push(`cannot read the package index at ${shown(page)}: ${causeOf(error)}.`)
    }
    if (wheels.some(isEnough)) return wheels
  }
  if (failures.length > 0) throw new EnvironmentError([...failures, CURE].join(' '))
  return wheels
}

function addressOf(place: string): URL {
  if (!/^(?:https?|file):/i.test(place)) return pathToFileURL(place)
  if (URL.canParse(place)) return new URL(place)
  throw new EnvironmentError(`the address of the package index is not a URL. Check PIP_INDEX_URL and pip's settings.`)
}

async function wheelsAt(page: URL, settings: IndexSettings): Promise<Wheel[]> {
  const { base, links } = page.protocol === 'file:' ? linksOnDisk(page) : await linksOnPage(page, settings)
  return links.flatMap(({ href, sha256 }) => {
    const url = new URL(href, base)
    // The index's login goes to the index alone.
    if (url.origin === page.origin && page.username)
      Object.assign(url, { username: page.username, password: page.password })
    const name = parseWheelName(decodeURIComponent(url.pathname.split('/').at(-1) ?? ''))
    return name ? { ...name, url, sha256: sha256 ?? /^#sha256=(\w+)/.exec(url.hash)?.[1] } : []
  })
}

function linksOnPage(page: URL, settings: IndexSettings): Promise<{ base: string; links: Link[] }> {
  return get(page, settings, ACCEPT, async (response) => {
    if (response.status === 404) return { base: response.url, links: [] }
    if (!response.ok) throw new Error(`it answered ${response.status} ${response.statusText}`)
    const text = await response.text()
    if (!response.headers.get('content-type')?.includes('json')) return { base: response.url, links: anchors(text) }
    const files: { url: string; hashes?: { sha256?: string } }[] = JSON.parse(text).files
    return { base: response.url, links: files.map(({ url, hashes }) => ({ href: url, sha256: hashes?.sha256 })) }
  })
}

function linksOnDisk(page: URL): { base: string; links: Link[] } {
  const path = fileURLToPath(page)
  if (!existsSync(path)) return { base: page.href, links: [] }
  if (statSync(path).isFile()) return { base: page.href, links: anchors(readFileSync(path, 'utf8')) }
  if (existsSync(join(path, 'index.html'))) return linksOnDisk(pathToFileURL(join(path, 'index.html')))
  return { base: page.href, links: readdirSync(path).map((name) => ({ href: pathToFileURL(join(path, name)).href })) }
}

function anchors(html: string): Link[] {
  return [...html.matchAll(/<a\s[^>]*?\bhref=(["'])(.*?)\1/gi)].map(([, , href = '']) => ({
    href: href.replaceAll('&amp;', '&'),
  }))
}
