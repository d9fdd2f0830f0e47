// Puts a surface together. What was seen alive outranks what the code says, and that outranks what is declared.
import { clip } from '../../../files/text.ts'
import type { SeenSchema } from '../../in-dsh/live-schema.ts'
import type { Seen } from '../../in-dsh/live-shape.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { Code } from './code.ts'
import { joined, withMapsResolved } from './declared.ts'
import { flagsOf, gateOf, type Look, lookAt } from './live.ts'
import { type Read, readRuntime } from './read.ts'
import { PROFILES, rowsOf } from './rows.ts'
import { schemaFeature, seenFeature, withDeclared } from './shapes.ts'
import { allParts, FAILS, type Feature, mapParts, partOf, type Parts, type Surface } from './surface.ts'

/** Cordis gives these to every service that is a class. */
const OF_EVERY_SERVICE = ['ctx', 'name']

export async function observeSurface(runtime: Runtime): Promise<Surface> {
  const read = readRuntime(runtime)
  const profiles = Object.keys(PROFILES)
  const flagged = flagsOf(runtime, profiles).catch(() => undefined)
  const gated = flagged.then(() => gateOf(runtime)).catch(() => undefined)
  const looks: Look[] = []
  // One after the other, since only the first needs to import every plugin.
  for (const profile of profiles)
    looks.push(await lookAt(runtime, profile, looks.some(({ configs }) => configs) ? [] : read.plugins))
  const [flags, gate] = await Promise.all([flagged, gated])

  const booted = looks.filter(({ services }) => services)
  const sections: Surface['sections'] = {
    ...hostSections(read, booted),
    ...pageSections(read),
    profiles: Object.fromEntries(
      looks.map(({ profile, failure }) => [profile, { value: failure ? FAILS : 'takes a turn' }]),
    ),
    rows: rowsOf(runtime),
    packages: read.packages,
    flags,
    gate,
  }
  const failures = [
    ...looks.flatMap(({ profile, failure }) =>
      failure ? `Profile ${profile} took no whole turn: ${clip(failure, 400)}` : [],
    ),
    ...new Set(looks.flatMap((look) => look.failures ?? []).map((failure) => `The probe could not read ${failure}`)),
    ...Object.entries(flags ?? {}).flatMap(([command, { parts }]) =>
      parts ? [] : `\`${command} --help\` listed no options.`,
    ),
  ]
  const unimported = Object.entries(looks.find(({ configs }) => configs)?.configs ?? {}).flatMap(([name, schema]) =>
    schema ? [] : `\`${name}\``,
  )
  return {
    version: runtime.version,
    sections,
    profiles: booted.map(({ profile }) => profile),
    isWhole: failures.length === 0 && Boolean(flags && gate),
    gaps: [
      ...failures,
      ...(unimported.length > 0 ? [`The config of what cannot be imported is unknown: ${unimported.join(', ')}.`] : []),
      ...read.gaps,
    ],
  }
}

function hostSections({ host, calls }: Read, looks: Look[]): Surface['sections'] {
  const types = withMapsResolved(host.declared.types)
  const whole = looks.find(({ failure }) => !failure)
  const objects =
    whole?.objects && mapParts(whole.objects, (members, name) => objectOf(members, partOf(types, name), types))
  const configs = looks.find((look) => look.configs)?.configs
  const data = mapParts(whole?.sessionEvents ?? {}, (seen) => joined(seen.map(seenFeature), true))
  const services = gathered(
    looks,
    (look) => look.services,
    (members) => ({ parts: members ? mapParts(members, seenFeature) : undefined }),
  )
  const methods = gathered(
    looks,
    (look) => look.methods,
    (parameters) => ({
      parts: Object.fromEntries(parameters.map(({ name, optional }) => [name, { required: !optional }])),
    }),
  )
  return {
    services: services && servicesOf(host, services),
    objects,
    types: unlessEmpty(Object.fromEntries(Object.entries(types).filter(([name]) => !partOf(objects, name)))),
    events: whole && eventsOf(host, whole.events),
    sessionEvents: host.sessionEvents.size > 0 ? { ...named(host.sessionEvents), ...data } : undefined,
    variables: gathered(
      looks,
      ({ variables }) => variables && named(variables),
      () => ({}),
    ),
    tools: gathered(
      looks,
      ({ tools }) => tools && Object.fromEntries(tools.map((tool) => [tool.name, tool])),
      (tool) => ({
        parts: schemaFeature(tool.inputSchema as SeenSchema).parts ?? {},
        description: tool.description,
      }),
    ),
    configs: configs && mapParts(configs, (schema) => ({ parts: schema ? schemaFeature(schema).parts : undefined })),
    methods: methods && { ...named(host.routes), ...named(calls.map((call) => `JSON-RPC ${call}`)), ...methods },
  }
}

function objectOf(members: Record<string, Seen>, declared: Feature | undefined, types: Parts): Feature {
  const parts = declared && allParts({ types }, declared)
  // An interface that other packages add to is declared only in part.
  const declaresAll = Object.keys(parts ?? {}).length * 2 >= Object.keys(members).length
  return { parts: withDeclared(mapParts(members, seenFeature), parts, declaresAll) }
}

function pageSections({ page, pageModules }: Read): Surface['sections'] {
  return {
    pageServices: unlessEmpty(servicesOf(page)),
    pageEvents: unlessEmpty(eventsOf(page)),
    pageModules: unlessEmpty(pageModules),
    slots: unlessEmpty(
      mapParts(page.slots, (slot, name) => ({ ...slot, parts: partOf(page.declared.slots, name)?.parts })),
    ),
  }
}

/** What each profile showed, with the profiles that showed it. Undefined unless each had something to show. */
function gathered<Value>(
  looks: Look[],
  pick: (look: Look) => Record<string, Value> | undefined,
  make: (value: Value) => Feature,
): Parts | undefined {
  if (looks.length === 0 || !looks.every(pick)) return undefined
  const all: Record<string, Value> = Object.assign({}, ...looks.map(pick).reverse())
  return mapParts(all, (value, name) => ({
    ...make(value),
    profiles: looks.filter((look) => Object.hasOwn(pick(look) ?? {}, name)).map(({ profile }) => profile),
  }))
}

function servicesOf({ services, declared }: Code, live?: Parts): Parts {
  const unmounted = mapParts(services, (service) => ({ ...service, profiles: live && [] }))
  return mapParts({ ...unmounted, ...live }, (service, name) => {
    const own = Object.entries(service.parts ?? {}).filter(([member]) => !OF_EVERY_SERVICE.includes(member))
    const types = partOf(declared.services, name)?.parts
    // The class that names a service may be abstract: its code then lacks the members that only its heirs have.
    const isAlive = live && partOf(live, name)
    const present = { ...(isAlive || !live ? {} : mapParts(types ?? {}, () => ({}))), ...Object.fromEntries(own) }
    return {
      ...service,
      parts:
        service.parts &&
        withDeclared(present, types, live !== undefined && unlessEmpty(declared.services) !== undefined),
    }
  })
}

function eventsOf({ sent, passed, declared }: Code, live: Record<string, Seen[][]> = {}): Parts {
  const names = [...sent, ...Object.keys(live), ...Object.keys(declared.events).filter((name) => passed.has(name))]
  return mapParts(named(names), (_, name) => {
    const { parameters: types, value, text } = partOf(declared.events, name) ?? {}
    const calls = Object.hasOwn(live, name) ? (live[name] as Seen[][]) : []
    const seenAt = (at: number): Feature =>
      joined(
        calls.map((args) => seenFeature(args[at] ?? {})),
        true,
      )
    const parameters = (types ?? calls[0]?.map((_argument, at) => ({ name: `argument ${at + 1}` })))?.map(
      (type: Feature & { name: string }, at) => {
        const seen = seenAt(at)
        if (seen.is || type.is || !seen.parts) return { ...type, is: seen.is ?? type.is }
        return { ...type, parts: withDeclared(seen.parts, type.parts, false) }
      },
    )
    return { text, value, parameters }
  })
}

function named(names: Iterable<string>): Parts {
  return Object.fromEntries([...names].map((name) => [name, {}]))
}

function unlessEmpty(parts: Parts): Parts | undefined {
  return Object.keys(parts).length > 0 ? parts : undefined
}
