// The browser half. It is a plain script, not a module: the page lends it React through `require`.
window.__ModuleLoader__.load({
  id: 'dsh-buoy',
  factory(require) {
    const { createElement: h, useSyncExternalStore } = require('react')

    function Panel({ settings }) {
      const harbour = useSyncExternalStore(
        (onChange) => settings.subscribe(onChange),
        () => settings.getSnapshot().value?.harbour,
      )
      return h('aside', { 'aria-label': 'Harbour' }, `Harbour: ${harbour}`)
    }

    function Card({ block }) {
      const draw = (text, role) => h('figure', { 'aria-label': 'Wave height', role }, text)
      if (!('kind' in block)) return draw('Measuring…')
      const result = block.content.map(({ text }) => text).join('')
      if (block.isError) return draw(result, 'alert')
      return draw(`${JSON.parse(block.call.argsRaw).buoy}: ${result}`)
    }

    return {
      inject: ['slots', 'configForms'],
      apply(ctx) {
        const settings = ctx.configForms.get('buoy')
        /** Draws a component in a slot, once the page has that slot. */
        const fill = (slot, component) => ctx.slots.inject(slot.name, () => ctx.slots.register(slot, component))

        fill({ name: 'conversation.composer.dock', id: 'buoy' }, () => h(Panel, { settings }))
        fill({ name: 'tool.call.toolview', key: 'wave_height' }, Card)
      },
    }
  },
})
