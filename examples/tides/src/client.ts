// The browser half: a panel under the composer that shows the home port, and a form that sets it.

interface PortStore {
  subscribe(changed: () => void): () => void
  getSnapshot(): { value?: { port: string } }
  set(key: 'port', value: string): unknown
}

interface Seat {
  name: string
  id?: string
  key?: string
}

interface PageContext {
  inject(services: string[], use: (ctx: PageContext) => void): unknown
  slots: { inject(name: string, use: () => unknown): unknown; register(seat: Seat, component: () => unknown): unknown }
  configForms: { get(row: string): PortStore }
  settingsScope: { bind(options: { namespace: string }): PortStore }
}

interface ReactModule {
  createElement(type: string, props: object | null, ...children: unknown[]): unknown
  useSyncExternalStore<Value>(subscribe: PortStore['subscribe'], read: () => Value): Value
}

declare const __ModuleLoader__: {
  load(half: { id: string; factory(require: (name: 'react') => ReactModule): object }): void
}

__ModuleLoader__.load({
  // Any other id than the package's name takes the whole page down.
  id: 'dsh-tides',
  factory(require) {
    const { createElement: h, useSyncExternalStore } = require('react')

    function mount(ctx: PageContext, store: PortStore, formSeat: Seat): void {
      const usePort = (): string | undefined =>
        useSyncExternalStore(
          (changed) => store.subscribe(changed),
          () => store.getSnapshot().value?.port,
        )
      const Panel = (): unknown => h('p', null, `Home port: ${usePort() ?? '…'}`)
      function Form(): unknown {
        const port = usePort()
        const choice = (name: string): unknown =>
          h('button', { key: name, disabled: name === port, onClick: () => store.set('port', name) }, name)
        return h('div', null, h('p', null, `Tides are for ${port ?? '…'}`), ['Brest', 'Dover'].map(choice))
      }
      const seat = (where: Seat, component: () => unknown): unknown =>
        ctx.slots.inject(where.name, () => ctx.slots.register(where, component))
      seat({ name: 'conversation.composer.dock', id: 'tides' }, Panel)
      seat(formSeat, Form)
    }

    return {
      inject: ['slots'],
      apply(ctx: PageContext) {
        // Each line of DSH has only one of these services, so neither can stand in the list above.
        ctx.inject(['configForms'], (inner) =>
          mount(inner, inner.configForms.get('tides'), { name: 'plugins.bundle.config', key: 'dsh-tides' }),
        )
        ctx.inject(['settingsScope', 'connection', 'remote'], (inner) =>
          mount(inner, inner.settingsScope.bind({ namespace: 'tides' }), {
            name: 'settings.plugin.item',
            key: 'tides',
          }),
        )
      },
    }
  },
})
