// The browser half. It is a plain script, not a module: the page lends it React through `require`.
window.__ModuleLoader__.load({
  id: 'dsh-buoy',
  factory(require) {
    const { createElement: h, useSyncExternalStore } = require('react')

    function Panel({ settings }) {
      // TODO (part 1): take the harbour from `settings`, and draw again when it changes.
      const harbour = 'nowhere'
      return h('aside', { 'aria-label': 'Harbour' }, `Harbour: ${harbour}`)
    }

    function Card({ block }) {
      // TODO (part 2): draw the call in each of its three states.
      return h('figure', { 'aria-label': 'Wave height' }, 'A card')
    }

    return {
      inject: ['slots', 'configForms'],
      apply(ctx) {
        const settings = ctx.configForms.get('buoy')
        /** Draws a component in a slot, once the page has that slot. */
        const fill = (slot, component) => ctx.slots.inject(slot.name, () => ctx.slots.register(slot, component))

        // TODO (part 1): put the panel by the composer.
        // TODO (part 2): make Card the view of the tool wave_height.
      },
    }
  },
})
