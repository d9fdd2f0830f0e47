// The `ctx` that a plugin is handed: how its code asks for services, events, slots and prompt variables.
import type { Section } from '../../harness/surface/surface.ts'
import { call, Cell, type Foreign, read, type Site, type Value } from '../flow/values.ts'
import type { Comparison } from '../surface/compare.ts'
import type { Ledger } from './ledger.ts'
import { type Thing, Things } from './things.ts'

type Handler = NonNullable<Foreign['call']>

export const VARIABLE = /\{\{(\w+)\}\}/g

/** The context of one half of a plugin. */
export class Context {
  readonly value: Foreign
  readonly things: Things
  /** A context that is known only by a parameter's name. Other contexts have an `agent` too, so it has services alone. */
  readonly guessed: Foreign
  readonly #ledger: Ledger
  readonly #services: Section
  readonly #events: Section
  readonly #idioms = new Map<string, Foreign>()
  readonly #mounted = new Set<Value>()

  constructor(comparison: Comparison, ledger: Ledger, isPage: boolean) {
    this.#ledger = ledger
    this.#services = isPage ? 'pageServices' : 'services'
    this.#events = isPage ? 'pageEvents' : 'events'
    this.things = new Things(comparison, ledger, () => this.value)
    this.guessed = { type: 'foreign', member: (name, site) => this.#member(name, site) }
    this.value = {
      type: 'foreign',
      label: 'ctx',
      member: (name, site) => {
        const own = isPage
          ? []
          : this.things.named('objects', 'Context').flatMap((root) => this.things.partsOf(root, name, site))
        return [...this.#member(name, site), ...(name === 'agent' && own.length > 0 ? this.things.typed('Agent') : [])]
      },
    }
  }

  /** What DSH loads: a function, a class, or an object or module with `apply`. */
  mount(plugin: Cell | undefined, site: Site): void {
    plugin?.each((value) => {
      if (value.type !== 'own' || this.#mounted.has(value)) return
      this.#mounted.add(value)
      const self = new Cell(value)
      // A bundler exports each name as a function that gives it.
      const part = (name: string): Cell => {
        const direct = read(self, name, site)
        direct.each(
          (each) => each.type === 'own' && each.callable?.parameters.length === 0 && direct.take(each.callable.result),
        )
        return direct
      }
      call(value.callable ? self : part('apply'), [new Cell(this.value)], site)
      this.#inject(part('inject'), false)
    })
  }

  service(name: string, site: Site, isSoft = false): Value[] {
    const [remote, namespace] = name.split('.')
    if (remote === 'remote' && namespace) return [this.#remote(namespace)]
    const things = this.things.named(this.#services, name, site, isSoft)
    const values = things.map((thing) => this.things.valueOf(thing, `ctx.${name}`))
    const idiom = things.length > 0 && this.#serviceIdiom(name)
    return idiom ? [...values, idiom] : values
  }

  provide(names: Cell | undefined): void {
    names?.eachText((name) => this.#ledger.own.add(`${this.#services} ${name}`))
  }

  /** Notes each `{{name}}` in the strings of `cell`. */
  prompt(cell: Cell | undefined): void {
    cell?.each((value) => {
      if (value.type === 'own') return this.prompt(value.callable?.result)
      for (const match of value.type === 'text' ? value.text.matchAll(VARIABLE) : []) {
        this.things.named('variables', match[1] as string, { ...(value as { site: Site }).site, seek: match[0] })
      }
    })
  }

  /** A tool's `execute` is handed its input and its context. */
  tool(definition: Cell | undefined, site: Site): void {
    call(read(definition, 'execute', site), [new Cell(), new Cell(...this.things.typed('ToolRunContext'))], site)
  }

  #member(name: string, site: Site): Value[] {
    if (name === 'root' || name === 'reflect') return [this.value]
    const handler = this.#handlerOf(name)
    return handler ? [this.#once(name, () => ({ type: 'foreign', call: handler }))] : this.service(name, site)
  }

  #handlerOf(method: string): Handler | undefined {
    if (/^(?:on|once)$/.test(method)) return ([names, listener], site) => this.#listen(names, listener, site)
    if (/^(?:emit|parallel|serial|bail|waterfall)$/.test(method))
      return ([names]) => names?.eachText((name) => this.#ledger.own.add(`${this.#events} ${name}`))
    if (/^(?:extend|isolate|intercept)$/.test(method)) return (_args, _site, result) => result.add(this.value)
    if (method === 'provide' || method === 'set') return ([names]) => this.provide(names)
    if (method === 'plugin') return ([plugin], site) => this.mount(plugin, site)
    if (method === 'inject') {
      return ([names, callback], site) => {
        this.#inject(names, true)
        call(callback, [new Cell(this.value)], site)
      }
    }
    if (method !== 'get') return undefined
    return ([names], site, result) => {
      this.#computed('a service', names, site)
      names?.eachText((name) => this.service(name, site, true).forEach((value) => result.add(value)))
    }
  }

  /** `inject` is a list of names, or an object with names for keys, or with lists under `required` and `optional`. */
  #inject(names: Cell | undefined, isSoft: boolean): void {
    const need = (name: string, site: Site): void => {
      if (this.service(name, site, isSoft).length > 0) return
      const isOwn = (): boolean => this.#ledger.own.has(`${this.#services} ${name}`)
      this.#ledger.doubt(
        site,
        () => !isOwn() && `Neither runtime has the service "${name}". Another plugin may provide it.`,
      )
    }
    names?.eachText(need)
    names?.each((value) => {
      for (const [key, site] of value.type === 'own' && value.isLiteral ? value.written : []) {
        if (/^(?:required|optional)$/.test(key))
          this.#inject(read(new Cell(value), key, site), isSoft || key === 'optional')
        else if (/^\w/.test(key)) need(key, site)
      }
    })
  }

  #listen(names: Cell | undefined, listener: Cell | undefined, site: Site): void {
    this.#computed('an event', names, site)
    names?.eachText((name) => {
      const events = this.things.named(this.#events, name, site, true)
      for (const event of events) this.things.give(listener, event)
      const isKnown = (): boolean =>
        events.length > 0 || name.startsWith('internal/') || this.#ledger.own.has(`${this.#events} ${name}`)
      this.#ledger.doubt(site, () => !isKnown() && `Neither runtime was seen to send the event "${name}".`)
    })
  }

  #computed(what: string, names: Cell | undefined, site: Site): void {
    this.#ledger.doubt(site, () => !hasText(names) && `The name of ${what} is computed.`)
  }

  /** What the arguments of some services' methods mean, which their types do not say. */
  #serviceIdiom(service: string): Foreign | undefined {
    const methods = (handlerOf: (method: string) => Handler): Foreign =>
      this.#once(`service ${service}`, () => ({
        type: 'foreign',
        member: (method) => [this.#once(`${service}.${method}`, () => ({ type: 'foreign', call: handlerOf(method) }))],
      }))
    if (service === 'tools')
      return methods(
        (method) =>
          ([tool], site) =>
            method === 'register' && this.tool(tool, site),
      )
    if (service === 'systemPrompt') return methods((method) => (args, site) => this.#promptCall(method, args, site))
    if (service === 'slots') return methods(() => (args, site) => this.#slotCall(args, site))
    if (service !== 'remote') return undefined
    return this.#once('remote', () => ({ type: 'foreign', member: (namespace) => [this.#remote(namespace)] }))
  }

  #promptCall(method: string, [first]: Cell[], site: Site): void {
    if (method === 'variable') return first?.eachText((name) => this.#ledger.own.add(`variables ${name}`))
    first?.each((section) => {
      if (section.type !== 'own') return
      const text = read(new Cell(section), 'text', site)
      if (!section.written.has('!interpolate')) return this.prompt(text)
      text.each((value) => value.type === 'text' && this.#ledger.own.add(`literal ${value.site.file} ${value.site.at}`))
    })
  }

  #slotCall([first, component]: Cell[], site: Site): void {
    new Cell()
      .take(first)
      .take(read(first, 'name', site))
      .eachText((name, at) => {
        const slots = this.things.named('slots', name, at, true)
        call(component, [new Cell(...slots.map((slot: Thing) => this.things.valueOf(slot)))], site)
      })
  }

  /** `ctx.remote.session.create` is the API method `session/create`. */
  #remote(namespace: string): Foreign {
    return this.#once(`remote.${namespace}`, () => ({
      type: 'foreign',
      member: (method, site) => this.things.named('methods', `${namespace}/${method}`, site).flatMap(() => []),
    }))
  }

  /** Values must be few and the same each time, or they would flow for ever. */
  #once(key: string, make: () => Foreign): Foreign {
    const value = this.#idioms.get(key) ?? make()
    this.#idioms.set(key, value)
    return value
  }
}

export function hasText(names: Cell | undefined): boolean {
  return [...(names?.values ?? [])].some(({ type }) => type === 'text')
}
