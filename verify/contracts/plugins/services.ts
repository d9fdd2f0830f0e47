import { callTool, defineContract, defineScene, type Patch, type Row } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { offered, sessionEach, thenDone, toldModel } from '../../support/core/sessions.ts'

const source = 'docs/cordis-tutorial/03-services.md'

const customer = (who: string): Row => ({ ...pluginRow('plugins/customer', { who }), id: `customer-${who}` })
const counter = (owner: string): Row => ({ ...pluginRow('plugins/counter', { owner }), id: `counter-${owner}` })
const isolated = (id: string, ...config: Row[]): Row => ({
  id,
  name: 'cordis:group',
  group: true,
  isolate: { counter: true },
  config,
})
const withTools = (...rows: Row[]): Patch[] => [insert(pluginRow('plugins/cordis-tools'), ...rows)]

const scene = defineScene({
  setup: {
    profile: 'bare',
    patches: withTools(
      customer('root'),
      counter('root'),
      isolated('left', customer('left'), counter('left')),
      isolated('right', customer('right'), counter('right')),
    ),
  },
  given: {
    visit: thenDone(callTool('load'), callTool('guest'), callTool('unload'), callTool('guest')),
    swap: thenDone(callTool('swap')),
    reach: thenDone(callTool('reach', { text: 'sessions' })),
    dispatch: thenDone(callTool('dispatch', { text: 'veto' })),
  },
  play: ({ dsh, given }) => sessionEach(dsh, given),
})

export default [
  defineContract({
    id: 'plugins/unload-undoes-effects',
    claim: 'Unloading a plugin removes its tool, prompt section, listener and child plugin before the next request.',
    source: 'docs/cordis-tutorial/02-lifecycle-and-effects.md',
    scene,
    judge({ seen: { visit, notes }, check }) {
      const whileLoaded = [false, true, true, false, false]
      check('tool').equal(
        visit.requests.map((request) => offered(request)?.includes('guest')),
        whileLoaded,
      )
      check('section').equal(
        visit.requests.map(({ system }) => system.includes('A guest is here.')),
        whileLoaded,
      )
      check('listener').equal(notes('guest heard'), ['load', 'guest'])
      check('child').equal(notes('guest child'), ['disposed'])
    },
    control: {
      why: 'The plugin is never unloaded.',
      given: { visit: thenDone(callTool('load'), callTool('guest'), callTool('guest'), callTool('guest')) },
      mustFail: ['tool', 'section', 'listener', 'child'],
    },
  }),

  defineContract({
    id: 'plugins/inject-waits',
    claim: 'A plugin that injects a service is applied once that service exists, though its row comes first.',
    source,
    scene,
    judge({ seen: { notes }, check }) {
      check('applied-with').equal(notes('customer root'), ['root'])
    },
    control: {
      why: 'Another plugin provides the service.',
      setup: { patches: withTools(customer('root'), counter('other')) },
      mustFail: ['applied-with'],
    },
  }),

  defineContract({
    id: 'plugins/service-replaced',
    claim: 'When a service goes, the plugins that inject it are unloaded, and they load again with its successor.',
    source,
    scene,
    judge({ seen: { swap }, check }) {
      check('steps').equal(toldModel(swap), ['loads with old; unloads from old; loads with new'])
    },
    control: {
      why: 'The consumer does not inject it.',
      given: { swap: thenDone(callTool('swap', { text: 'optional' })) },
      mustFail: ['steps'],
    },
  }),

  defineContract({
    id: 'plugins/service-needs-inject',
    claim: '`ctx.name` throws for a service that the plugin did not inject; `ctx.get(name)` gives it, or `undefined`.',
    source,
    scene,
    judge({ seen: { reach }, check }) {
      const [optional, property] = toldModel(reach)[0]?.split('; ') ?? []
      check('get').equal(optional, 'get: object, undefined')
      check('property').equal(property, 'cannot get property "sessions" without inject')
    },
    control: {
      why: 'The service is injected.',
      given: { reach: thenDone(callTool('reach', { text: 'tools' })) },
      mustFail: ['property'],
    },
  }),

  defineContract({
    id: 'plugins/isolation',
    claim: "Groups that `isolate` a service each have their own, and neither sees the other's or the root's.",
    source: 'docs/user/develop/framework/service.md',
    scene,
    judge({ seen: { notes }, check }) {
      check('owners').equal(
        ['left', 'right', 'root'].map((who) => notes(`customer ${who}`)),
        [['left'], ['right'], ['root']],
      )
    },
    control: {
      why: 'The rows stand in no group.',
      setup: { patches: withTools(counter('root'), customer('root'), customer('left'), customer('right')) },
      mustFail: ['owners'],
    },
  }),

  defineContract({
    id: 'plugins/listener-order',
    claim:
      'Listeners run as registered, or first with `prepend`: in a waterfall each wraps the next or cuts it off; in series the first answer wins.',
    source: 'docs/cordis-tutorial/04-events.md',
    scene,
    judge({ seen: { dispatch }, check }) {
      const [passed, vetoed, answer] = toldModel(dispatch)[0]?.split('; ') ?? []
      check('wraps').equal(passed, 'outer(inner(default))')
      check('cuts-off').equal(vetoed, 'outer(vetoed)')
      check('first-answer').equal(answer, 'second')
    },
    control: {
      why: 'Each listener calls `next`.',
      given: { dispatch: thenDone(callTool('dispatch')) },
      mustFail: ['cuts-off'],
    },
  }),
]
