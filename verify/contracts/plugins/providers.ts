import { cordisTrial as trial, experiment } from './boot.ts'

const source = 'docs/cordis-tutorial/03-services.md'
const loader = 'docs/cordis-tutorial/06-composition-and-hmr.md'

export default [
  trial({
    id: 'plugins/service-has-one-owner',
    claim:
      'No other plugin can provide or set a service that one provides. Its owner can set it, and it goes with its owner.',
    source,
    given: { second: 'kitBerth' },
    act: experiment('ownership'),
    expected: { refused: [true, true], values: ['first', 'changed', 'gone'] },
    control: { why: 'The other uses a free name.', given: { second: 'kitFree' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'plugins/service-ready-first',
    claim:
      'Nobody gets a service before its `Service.init` has finished, and a plugin that injects two waits for both.',
    source,
    given: { isSlow: true },
    act: experiment('readiness'),
    expected: { steps: ['get: undefined', 'ready', 'used'] },
    control: { why: 'The service starts at once.', given: { isSlow: false }, mustFail: ['steps'] },
  }),

  trial({
    id: 'plugins/service-effects-belong-to-caller',
    claim: "An effect that a service's method makes on `this.ctx` is undone when the plugin that called it unloads.",
    source,
    given: { leaver: 0 },
    act: experiment('callers'),
    expected: { names: [['a', 'b'], ['b']] },
    control: { why: 'The other caller unloads.', given: { leaver: 1 }, mustFail: ['names'] },
  }),

  trial({
    id: 'plugins/scoped-events',
    claim:
      "A scope's event reaches its own listeners, its parents', and unscoped or `global` ones, but not a child's or a sibling's.",
    source: 'packages/core/scope/README.md',
    given: { isNested: true },
    act: experiment('scopes'),
    expected: { told: ['all parent global', 'all parent child global', 'all other global', 'all child global'] },
    control: { why: 'The child has no parent.', given: { isNested: false }, mustFail: ['told'] },
  }),

  trial({
    id: 'plugins/rows-at-run-time',
    claim:
      'Through `ctx.loader`, a row can be added, reconfigured, switched off and on, and removed. An update that changes nothing restarts nothing.',
    source: loader,
    given: { edit: { config: { word: 'b' } } as object },
    act: experiment('rows'),
    expected: { steps: ['starts a', 'stops a', 'starts b', 'stops b', 'starts b', 'stops b'], listed: false },
    control: { why: 'The config stays.', given: { edit: {} }, mustFail: ['steps'] },
  }),

  trial({
    id: 'plugins/shared-realm',
    claim:
      'Groups that isolate a service under one label share it, and no other gets it. Switching a group off, or removing it, stops its rows.',
    source: loader,
    given: { label: 'shared' },
    act: experiment('groups'),
    expected: { users: [['friend', 'own'], ['own'], []] },
    control: { why: 'The labels differ.', given: { label: 'other' }, mustFail: ['users'] },
  }),

  trial({
    id: 'plugins/log-exporters',
    claim: "A log exporter gets each line up to its level, under the plugin's name, until its own plugin unloads.",
    source,
    given: { level: 2 },
    act: experiment('logs'),
    expected: { lines: ['error heard', 'info heard', 'warn heard'] },
    control: { why: 'The level is higher.', given: { level: 3 }, mustFail: ['lines'] },
  }),

  trial({
    id: 'plugins/sign-in-flows',
    claim:
      "A plugin's sign-in flow runs one attempt at a time, succeeds only if it stores a credential, and can store none once cancelled.",
    source: 'packages/credentials/authorization/README.md',
    needs: ['authorization'],
    given: { cancels: true },
    act: experiment('signIn'),
    expected: {
      refused: ['NO_FLOW', 'DUPLICATE_FLOW', 'UNKNOWN_METHOD', 'NOT_COMMITTED', 'ALREADY_IN_FLIGHT'],
      cancelled: ['cancelled', false],
      finished: ['authorized', true],
    },
    control: { why: 'The attempt is not cancelled.', given: { cancels: false }, mustFail: ['cancelled'] },
  }),
]
