// The rows of the stock bundles, as their patches leave them.
import { join } from 'node:path'
import { JsExpression } from '../../../files/yaml-file.ts'
import { bundlePatches } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { readPatch } from '../home/patch-rows.ts'
import type { Row } from '../home/patch.ts'
import { type Feature, mapParts, type Parts } from './surface.ts'

/** The bundles of each stock profile that every line has. */
export const PROFILES: Record<string, string[]> = {
  headless: ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-headless'],
  web: ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-web-app'],
}

/** Each row's `value` is its package, and its parts are the config that the bundles give it. */
export function rowsOf(runtime: Runtime): Parts {
  const byProfile = Object.entries(PROFILES).map(([profile, bundles]) => ({ profile, rows: compose(runtime, bundles) }))
  const ids = new Set(byProfile.flatMap(({ rows }) => [...rows.keys()]))
  return Object.fromEntries(
    [...ids].map((id) => {
      const found = byProfile.flatMap(({ profile, rows }) =>
        rows.has(id) ? { profile, row: rows.get(id) as Row } : [],
      )
      const configs = found.map(({ profile, row }) => ({ profile, values: flattened(row.config) }))
      const keys = Object.assign({}, ...configs.map(({ values }) => values))
      const name = [...new Set(found.map(({ row }) => row.name))].join(', ')
      const feature: Feature = {
        text: name,
        value: name,
        profiles: found.filter(({ row }) => row.disabled !== true).map(({ profile }) => profile),
        parts: mapParts(keys, (_, key) => {
          const values = configs.map(({ profile, values: own }) => [profile, own[key] ?? 'unset'])
          const isSame = values.every(([, value]) => value === values[0]?.[1])
          return {
            value: isSame ? values[0]?.[1] : values.map(([profile, value]) => `${value} on ${profile}`).join(', '),
          }
        }),
      }
      return [id, feature]
    }),
  )
}

function compose(runtime: Runtime, bundles: string[]): Map<string, Row> {
  const rows = new Map<string, Row>()
  const files = bundles.flatMap((bundle) => {
    const found = runtime.package(bundle)
    return found ? bundlePatches(found.manifest).map((patch) => join(found.folder, patch)) : []
  })
  for (const entry of files.flatMap(readPatch)) {
    const target = rows.get(entry.id ?? '')
    if (Array.isArray(entry.insert)) for (const row of entry.insert as Row[]) rows.set(row.id, row)
    else if (target) rows.set(target.id, { ...target, ...entry })
  }
  return rows
}

function flattened(config: unknown, prefix = ''): Record<string, string> {
  if (config?.constructor === Object)
    return Object.assign(
      {},
      ...Object.entries(config).map(([key, value]) => flattened(value, prefix ? `${prefix}.${key}` : key)),
    )
  const written = (_key: string, value: unknown): unknown =>
    value instanceof JsExpression ? `!!js ${value.source}` : value
  return prefix ? { [prefix]: JSON.stringify(config, written) } : {}
}
