// What a plugin's own patch asks of a runtime: rows, packages, services, config keys and prompt variables.
import { readYaml } from '../../../files/yaml-file.ts'
import { ANY_KEY } from '../../harness/surface/shapes.ts'
import { type Feature, partOf, type Surface } from '../../harness/surface/surface.ts'
import { rememberSecrets } from '../../secrets/redact.ts'
import type { Site } from '../flow/values.ts'
import { Comparison } from '../surface/compare.ts'
import { type Context, VARIABLE } from './context.ts'
import type { Ledger } from './ledger.ts'
import type { Sources } from './sources.ts'

type Path = (string | number)[]

interface Reading {
  comparison: Comparison
  ledger: Ledger
  context: Context
  sources: Sources
  siteOf(path: Path): Site
}

export function readPatchUses(file: string, tools: Omit<Reading, 'siteOf'>): void {
  const yaml = readYaml(file)
  rememberSecrets(yaml.data)
  const siteOf = (path: Path): Site => ({ file, at: 0, line: yaml.line(path) })
  const reading = { ...tools, siteOf }
  for (const [at, entry] of listOf(yaml.data).entries()) {
    if (!entry?.insert) readRow(reading, entry, [at], false)
    for (const [index, row] of listOf(entry?.insert).entries()) readRow(reading, row, [at, 'insert', index], true)
  }
}

function listOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value : []
}

function readRow(reading: Reading, row: Record<string, unknown> | null, path: Path, isInserted: boolean): void {
  const { comparison, context, ledger, sources, siteOf } = reading
  const [id, name] = [String(row?.id), String(row?.name)]
  if (isInserted) ledger.own.add(`rows ${id}`)
  if (isInserted && !sources.brings(name)) context.things.named('packages', name, siteOf([...path, 'name']))
  // Switching off a row that is gone, or off, has the effect that was wanted.
  if (!isInserted && row?.disabled !== true) context.things.named('rows', id, siteOf([...path, 'id']))
  for (const [at, service] of listOf(row?.inject).entries())
    context.service(String(service), siteOf([...path, 'inject', at]))
  if (row?.config === undefined) return

  // A row can keep its id and change its package, so the two schemas are compared as one.
  const [from, to] = [comparison.from, comparison.to].map((surface): Surface => {
    const schema = partOf(
      surface.sections.configs,
      isInserted ? name : (partOf(surface.sections.rows, id)?.value ?? ''),
    )
    return { ...surface, sections: { configs: schema && { [isInserted ? name : id]: schema } } }
  }) as [Surface, Surface]
  const [schema] = Object.values(from.sections.configs ?? {})
  readConfig({ ...reading, comparison: new Comparison(from, to) }, row.config, schema, [...path, 'config'])
}

function readConfig(reading: Reading, value: unknown, schema: Feature | undefined, path: Path): void {
  const { comparison, context, ledger, siteOf } = reading
  if (typeof value === 'string') {
    for (const [written, name = ''] of schema ? value.matchAll(VARIABLE) : [])
      context.things.named('variables', name, { ...siteOf(path), seek: written })
    const lost =
      schema &&
      comparison.of(schema).filter(({ change, after }) => change.what === 'choices' && !after?.choices?.includes(value))
    return ledger.add(lost ?? [], siteOf(path))
  }
  if (Array.isArray(value)) return value.forEach((item, at) => readConfig(reading, item, schema, [...path, at]))
  if (value?.constructor !== Object) return
  const isMissing = ({ change, after }: ReturnType<Comparison['of']>[number]): boolean =>
    Boolean(after?.required) &&
    /^(?:new|required)$/.test(change.what) &&
    !Object.hasOwn(value, change.path.at(-1) ?? '')
  ledger.add(comparison.within(schema).filter(isMissing), siteOf(path))
  for (const [key, inner] of Object.entries(value)) {
    ledger.add(
      comparison.within(schema, key).filter(({ change }) => /^(?:gone|kind)$/.test(change.what)),
      siteOf([...path, key]),
    )
    readConfig(reading, inner, partOf(schema?.parts, key) ?? partOf(schema?.parts, ANY_KEY), [...path, key])
  }
}
