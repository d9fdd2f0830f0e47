// `probe` is sent to the page as text and runs there before DSH does, so it may use nothing from outside itself.
import type { Context, Fiber } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-loader'

/** Something that went wrong in the page, as the page saw it. */
export interface Incident {
  /** `thrown`: an error that Cordis caught and only logged. `logged`: a message given to a logger or the console. */
  kind: 'load' | 'thrown' | 'slot' | 'uncaught' | 'logged'
  level: 'error' | 'warning'
  message: string
  stack: string
  /** The package, where the page itself knows it. */
  owner?: string
  slot?: string
}

export interface Sight {
  /** The packages that the host listed, with the URL of each one's script. */
  listed: { id: string; url: string }[]
  /** The ids that scripts registered, with the stack of each call. */
  registered: { id: string; stack: string }[]
  fibers: { owner: string; state: number; waitsFor: string[] }[]
  seats: { owner: string; slot: string; stack: string; declared: boolean; drawn: boolean; text?: string }[]
}

export interface Probe {
  look(): Sight
  /** Unloads a package's half and applies it again. */
  reload(owner: string): Promise<void>
}

interface Registration {
  id: string
  factory(require: unknown): { apply(...args: unknown[]): unknown }
}

interface Slots {
  ctx: Context
  spec(name: string): unknown
  onEntryError?(listener: (slot: string, entry: { component?: object }, error: unknown) => void): void
}

interface ReactNode {
  elementType: unknown
  stateNode?: { current?: ReactNode; innerText?: string; checkVisibility?(): boolean }
  child: ReactNode | null
  sibling: ReactNode | null
  return: ReactNode | null
}

export interface PageGlobals {
  dshKitProbe: Probe
  dshKitIncident(incident: Incident): void
  __DSH_BOOT__?: { entries: Sight['listed'] }
  document: { querySelector(selector: string): object | null }
  addEventListener(type: string, listener: (event: Record<string, unknown>) => void): void
  top: unknown
}

export function probe(): void {
  const page = globalThis as unknown as PageGlobals
  if (page.top !== page) return
  Error.stackTraceLimit = 40
  const registered: Sight['registered'] = []
  const seats: Sight['seats'] = []
  const components = new WeakMap<object, Sight['seats'][number]>()
  const told = new WeakSet<object>()
  let root: Context | undefined
  let slots: Slots | undefined

  const here = (): string => new Error().stack ?? ''
  const ownerOf = (fiber?: Fiber): string | undefined => fiber?.entry?.options.name

  function show(value: unknown): string {
    if (value instanceof Error || typeof value !== 'object') return String(value)
    try {
      return JSON.stringify(value)
    } catch {
      return '[object]'
    }
  }

  /** An error is told once, by whoever sees it first, though it may be logged and thrown again. */
  function tell(kind: Incident['kind'], values: unknown[], more: Partial<Incident> = {}): void {
    const error = values.find((value) => value instanceof Error)
    if (error && told.has(error)) return
    if (error) told.add(error)
    const stack = [error?.stack, more.stack].join('\n')
    page.dshKitIncident({ kind, level: 'error', message: values.map(show).join(' '), ...more, stack })
  }

  page.addEventListener('error', ({ error, message, filename, lineno }) => {
    // A syntax error has no frame, only this place.
    tell('uncaught', [error ?? message], { stack: `at ${filename}:${lineno}:0` })
  })
  page.addEventListener('unhandledrejection', ({ reason }) => tell('uncaught', [reason]))
  for (const [method, level] of [
    ['error', 'error'],
    ['warn', 'warning'],
  ] as const) {
    const original = console[method]
    console[method] = (...values: unknown[]) => {
      const stack = here()
      // The slots report a crash just after its line on the console, and know more.
      queueMicrotask(() => tell('logged', values, { level, stack }))
      original(...values)
    }
  }

  function watchSlots(service: Slots): void {
    slots = service
    const methods = Object.getPrototypeOf(service)
    for (const method of ['inject', 'register']) {
      methods[method] = new Proxy(methods[method], {
        apply(original, self: Slots, args: [string | { name: string }, object]) {
          const [first, component] = args
          const owner = ownerOf(self.ctx.fiber) ?? ''
          const slot = typeof first === 'string' ? first : first?.name
          const seat = { owner, slot, stack: here(), declared: false, drawn: false }
          seats.push(seat)
          if (method === 'register' && component instanceof Object) components.set(component, seat)
          return Reflect.apply(original, self, args)
        },
      })
    }
    service.onEntryError?.((slot, { component = {} }, error) => {
      const { owner, stack } = components.get(component) ?? {}
      tell('slot', [error], { slot, owner, stack })
    })
  }

  /** Walks React's own tree, in which each component that has run has a node. */
  function noteDrawn(node: ReactNode | null | undefined): void {
    for (; node; node = node.sibling) {
      const seat = node.elementType instanceof Object ? components.get(node.elementType) : undefined
      if (seat) Object.assign(seat, { drawn: true, text: seat.text || textOf(node.child) })
      noteDrawn(node.child)
    }
  }

  function textOf(node: ReactNode | null | undefined): string {
    if (!node) return ''
    const own = node.stateNode?.checkVisibility?.() ? node.stateNode.innerText?.trim().split('\n')[0] : undefined
    return own || (node.stateNode?.checkVisibility ? '' : textOf(node.child)) || textOf(node.sibling)
  }

  function noteSeats(): void {
    for (const seat of seats) seat.declared ||= slots?.spec(seat.slot) !== undefined
    const element = page.document.querySelector('[data-slot=root]') ?? {}
    let top = Object.entries(element).find(([key]) => key.startsWith('__reactFiber$'))?.[1] as ReactNode | undefined
    while (top?.return) top = top.return
    noteDrawn(top?.stateNode?.current)
  }

  function watch(ctx: Context): void {
    root = ctx.root
    root.logger.exporter({
      levels: { default: 2 },
      export({ type, args, fiber }) {
        if (type !== 'error' && type !== 'warn') return
        const stack = here()
        // The first two frames are the probe's, and the next few the logger's.
        const isCaught =
          type === 'error' && args.length === 1 && !/\/plugins\//.test(stack.split('\n').slice(3, 8).join())
        const level = type === 'warn' ? 'warning' : 'error'
        tell(isCaught ? 'thrown' : 'logged', args, { level, owner: ownerOf(fiber?.deref()), stack })
      },
    })
    root.on('internal/status', () => {
      const service = slots ? undefined : root?.get('slots')
      if (service) watchSlots(service)
    })
  }

  function watched(registration: Registration): Registration {
    const id = String(registration?.id).replace(/\/client$/, '')
    registered.push({ id, stack: here() })
    if (typeof registration?.factory !== 'function') return registration
    const factory: Registration['factory'] = (require) => {
      try {
        const half = registration.factory(require)
        if (id !== '@deepseek-ai/dsh-client-modules') return half
        return { ...half, apply: (ctx, ...rest) => (watch(ctx as Context), half.apply(ctx, ...rest)) }
      } catch (error) {
        tell('load', [error], { owner: id })
        throw error
      }
    }
    return { ...registration, factory }
  }

  // DSH assigns the loader, and during the boot replaces its `load`.
  let loader: unknown
  Object.defineProperty(page, '__ModuleLoader__', {
    configurable: true,
    get: () => loader,
    set(value: { load(registration: Registration): void }) {
      loader = value
      let { load } = value
      Object.defineProperty(value, 'load', {
        get: () => (registration: Registration) => load.call(value, watched(registration)),
        set(next) {
          load = next
        },
      })
    },
  })

  const fibers = (): Fiber[] => [...(root?.get('loader')?.entries() ?? [])].flatMap(({ fiber }) => fiber ?? [])
  page.dshKitProbe = {
    look() {
      noteSeats()
      return {
        listed: page['__DSH_BOOT__']?.entries ?? [],
        registered,
        seats,
        fibers: fibers().map((fiber) => ({
          owner: ownerOf(fiber) ?? '',
          state: fiber.state,
          waitsFor: Object.keys(fiber.inject).filter((service) => root?.get(service) === undefined),
        })),
      }
    },
    async reload(owner) {
      // A failure is logged, and so told.
      for (const fiber of fibers()) if (ownerOf(fiber) === owner) await fiber.restart().catch(() => {})
    },
  }
}
