// DSH and its page, as the outside of a plugin's code.
import { SCOPE } from '../../runtimes/packages.ts'
import type { Outside } from '../flow/outside.ts'
import { call, Cell, type Foreign, type Own, propertyOf, read, settle, type Site, type Text } from '../flow/values.ts'
import type { Comparison } from '../surface/compare.ts'
import { Context, hasText, VARIABLE } from './context.ts'
import type { Ledger } from './ledger.ts'
import type { Sources } from './sources.ts'

/** What the usual name of a parameter says of it, where nothing else does. */
const BY_NAME: Record<string, string> = { agent: 'Agent', exec: 'ToolRunContext' }

export class Host implements Outside {
  readonly #comparison: Comparison
  readonly #ledger: Ledger
  readonly #sources: Sources
  readonly #host: Context
  readonly #page: Context
  readonly #guesses: (() => void)[] = []

  constructor(comparison: Comparison, ledger: Ledger, sources: Sources) {
    this.#comparison = comparison
    this.#ledger = ledger
    this.#sources = sources
    this.#host = new Context(comparison, ledger, false)
    this.#page = new Context(comparison, ledger, true)
  }

  contextOf({ file }: Pick<Site, 'file'>): Context {
    return this.#sources.isPage(file) ? this.#page : this.#host
  }

  /** Lets values flow, then goes by names where none arrived. */
  finish(): void {
    settle()
    for (const guess of this.#guesses) {
      guess()
      settle()
    }
  }

  module(specifier: string, site: Site): Cell {
    const local = this.#sources.imported(specifier, site.file)
    if (local) return new Cell(local)
    const isPage = this.#sources.isPage(site.file)
    if (this.#sources.brings(specifier) && !isPage) return new Cell(this.#helpers(site))
    const { things } = this.contextOf(site)
    // A browser half's bundler takes in what the page does not offer.
    const section =
      isPage && (things.named('pageModules', specifier).length > 0 || !site.file.match(/\.tsx?$/))
        ? 'pageModules'
        : 'packages'
    const found = things.named(section, specifier, site).map((thing) => things.valueOf(thing, specifier))
    if (!specifier.startsWith(SCOPE)) return new Cell(...found)
    if (found.length === 0) this.#ledger.doubt(site, () => `Neither runtime has ${specifier}.`)
    return new Cell(...found, this.#helpers(site))
  }

  /** The exports of DSH's packages that take a plugin's own values. */
  #helpers(at: Site): Foreign {
    const context = this.contextOf(at)
    const service: Foreign = { type: 'foreign', member: (name) => (name === 'ctx' ? [context.value] : []) }
    const handlerOf = (name: string): Foreign['call'] => {
      if (name === 'defineTool') return ([tool], site) => context.tool(tool, site)
      if (!name.endsWith('Service')) return undefined
      return ([ctx, names], _site, result) => {
        ctx?.add(context.value)
        context.provide(names)
        result.add(service)
      }
    }
    return { type: 'foreign', member: (name) => (handlerOf(name) ? [{ type: 'foreign', call: handlerOf(name) }] : []) }
  }

  typed(specifier: string, name: string, site: Site): Foreign[] {
    if (!specifier.startsWith(SCOPE) && specifier !== 'cordis') return []
    if (name === 'ClientContext') return [this.#page.value]
    if (name === 'Context') return [this.contextOf(site).value]
    return this.#sources.isPage(site.file) ? [] : this.#host.things.typed(name)
  }

  /** A built browser half calls `window.__ModuleLoader__.load({ factory(require) {…} })`. */
  global(name: string): Foreign[] {
    const require: Foreign = {
      type: 'foreign',
      call: ([names], site, result) => names?.eachText((specifier) => result.take(this.module(specifier, site))),
    }
    const load: Foreign = {
      type: 'foreign',
      call: ([half], site) => this.#page.mount(call(read(half, 'factory', site), [new Cell(require)], site), site),
    }
    const loader: Foreign = { type: 'foreign', member: (member) => (member === 'load' ? [load] : []) }
    return [
      name === '__ModuleLoader__'
        ? loader
        : { type: 'foreign', member: (member) => (member === '__ModuleLoader__' ? [loader] : []) },
    ]
  }

  sawObject(object: Own): void {
    const { written, callable } = object
    const isPlugin = callable
      ? written.has('inject')
      : written.has('apply') && (written.has('inject') || written.has('name'))
    if (isPlugin) this.contextOf(object.site).mount(new Cell(object), object.site)
    if (written.has('content') && written.has('source')) this.#sawMessage(object)
    for (const [key, site] of written) if (key.includes('/')) this.#host.things.named('sessionEvents', key, site, true)
  }

  /** The kinds of a message's source are the keys of one declared type. */
  #sawMessage(message: Own): void {
    const { things } = this.#host
    read(propertyOf(message, 'source'), 'kind', message.site).eachText((kind, site) => {
      for (const kinds of things.named('types', 'MessageSourceMap')) things.partsOf(kinds, kind, site)
    })
  }

  sawText({ text, site }: Text): void {
    for (const [, method = ''] of text.matchAll(/\/api\/(\w+[./]\w+)/g))
      this.#host.things.named('methods', method, site)
    for (const [written, name] of this.#sources.isPage(site.file) ? [] : text.matchAll(VARIABLE)) {
      const [gone] = this.#comparison
        .within(this.#comparison.from.sections.variables, name)
        .filter(({ change }) => change.what === 'gone')
      const isSettled = (): boolean =>
        !gone || this.#ledger.has(gone.change, site) || this.#ledger.own.has(`literal ${site.file} ${site.at}`)
      this.#ledger.doubt(
        { ...site, seek: written },
        () => !isSettled() && `${written} is gone from prompts, but this text was not seen to reach one.`,
      )
    }
  }

  sawComparison(values: Cell, name: string | undefined): void {
    values.eachText((text, site) => {
      if (text.includes('/')) this.#host.things.named('sessionEvents', text, site, true)
      else if (name === 'toolName' || (name === 'name' && text.includes('_')))
        this.#host.things.named('tools', text, site, true)
    })
  }

  sawParameter(name: string, cell: Cell, callable: NonNullable<Own['callable']>, site: Site): void {
    const context = this.contextOf(site)
    const type = Object.hasOwn(BY_NAME, name) && context === this.#host ? BY_NAME[name] : undefined
    if (!type && !/^ctx$|Ctx$/.test(name) && name !== 'session') return
    const doubted: Foreign = { type: 'foreign', member: (member, at) => this.#doubtSession(member, at) }
    const guess = (): Foreign[] =>
      type ? context.things.typed(type) : [name === 'session' ? doubted : context.guessed]
    this.#guesses.push(
      () =>
        cell.values.size === 0 &&
        (!callable.isCalled || name === 'session') &&
        guess().forEach((value) => cell.add(value)),
    )
  }

  /** Many things are called a session. */
  #doubtSession(member: string, site: Site): [] {
    const isGone = this.#comparison
      .within(this.#comparison.from.sections.objects?.Session, member)
      .some(({ change }) => change.breaks)
    if (isGone) this.#ledger.doubt(site, () => `If this session is DSH's, its "${member}" has changed.`)
    return []
  }

  sawComputed(what: Cell | string, names: Cell | undefined, site: Site): void {
    this.#ledger.doubt(site, () => {
      if (hasText(names)) return false
      if (typeof what === 'string') return `The name of ${what} is computed.`
      const label = [...what.values].map((value) => value.type === 'foreign' && value.label).find(Boolean)
      return label && `The name of a member of ${label} is computed.`
    })
  }
}
