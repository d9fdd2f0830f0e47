import { cordisTrial as trial, experiment } from './boot.ts'

const events = 'docs/cordis-tutorial/04-events.md'
const effects = 'docs/cordis-tutorial/02-lifecycle-and-effects.md'

export default [
  trial({
    id: 'plugins/removing-listeners',
    claim: 'A `once` listener hears one event, and what `ctx.on` returns removes that listener and no other.',
    source: events,
    given: { removes: true },
    act: experiment('listeners'),
    expected: { heard: ['first', 'once', 'removed', 'last', 'first', 'last'] },
    control: { why: 'No listener is removed.', given: { removes: false }, mustFail: ['heard'] },
  }),

  trial({
    id: 'plugins/first-answer',
    claim:
      '`bail` and `serial` pass over `undefined`, `null` and `false`, and stop at any other answer, even 0. `serial` waits for each.',
    source: events,
    given: { values: [null, false, 0, 'late'] as unknown[] },
    act: experiment('answers'),
    expected: { bail: [0, 4], serial: 0 },
    control: { why: 'None answers 0.', given: { values: [null, false, 'late'] }, mustFail: ['bail', 'serial'] },
  }),

  trial({
    id: 'plugins/parallel-events',
    claim:
      '`parallel` starts every listener at once and waits for all, even if some throw, and then rejects with all of their errors.',
    source: events,
    given: { errors: ['One.', 'Two.'] },
    act: experiment('parallel'),
    expected: { steps: ['quick', 'slow'], thrown: ['One.', 'Two.'] },
    control: { why: 'One listener throws.', given: { errors: ['One.'] }, mustFail: ['thrown'] },
  }),

  trial({
    id: 'plugins/effect-steps',
    claim:
      "An effect's disposers run once, last first, each after the one before has finished. One that throws half-way undoes what it had done.",
    source: effects,
    given: { breaks: true },
    act: experiment('effects'),
    expected: { undone: ['second', 'first'], broken: ['Broken.', 'undone'] },
    control: { why: 'Nothing throws.', given: { breaks: false }, mustFail: ['broken'] },
  }),

  trial({
    id: 'plugins/after-unload',
    claim:
      'Unloading waits for every disposer, also when one throws. The plugin can then add no effect, listener or child.',
    source: effects,
    given: { unloads: true },
    act: experiment('unloading'),
    expected: { undone: ['returned', 'slow'], late: Array(3).fill('INACTIVE_EFFECT') },
    control: { why: 'It stays loaded.', given: { unloads: false }, mustFail: ['undone', 'late'] },
  }),

  trial({
    id: 'plugins/fiber-states',
    claim:
      'A fiber is pending, then loading. If `apply` throws, its effects are undone, it is failed, and awaiting it gives the error.',
    source: effects,
    given: { breaks: true },
    act: experiment('states'),
    expected: { steps: ['pending', 'loading', 'undone', 'Broken.', 'failed', 'disposed'] },
    control: { why: 'Nothing throws.', given: { breaks: false }, mustFail: ['steps'] },
  }),

  trial({
    id: 'plugins/config-update',
    claim:
      'Updating a fiber restarts it with only the new config and the defaults. A config that breaks its schema is refused, and it runs on.',
    source: 'docs/cordis-tutorial/05-config.md',
    given: { wrong: 'deep' as unknown },
    act: experiment('updates'),
    expected: { steps: ['starts 1ft', 'stops 1ft', 'starts 2m'], refused: true },
    control: { why: 'Each config is sound.', given: { wrong: 3 }, mustFail: ['steps', 'refused'] },
  }),

  trial({
    id: 'plugins/timers-end-with-plugin',
    claim:
      "A plugin's `ctx.interval` repeats. Once it unloads, none of its timers fires, and a `ctx.timeout` that it awaits rejects.",
    source: effects,
    given: { unloads: true },
    act: experiment('timers'),
    expected: { ticked: true, late: [], waitRejects: true },
    control: { why: 'It stays loaded.', given: { unloads: false }, mustFail: ['late', 'waitRejects'] },
  }),

  trial({
    id: 'plugins/debounce-and-throttle',
    claim:
      'Of a burst of calls, `ctx.debounce` makes the last, later, and `ctx.throttle` makes the first at once and the last later.',
    source: effects,
    given: { burst: [1, 2, 3] },
    act: experiment('bursts'),
    expected: { atOnce: { debounced: [], throttled: [1] }, later: { debounced: [3], throttled: [1, 3] } },
    control: { why: 'The burst is another.', given: { burst: [2] }, mustFail: ['atOnce', 'later'] },
  }),
]
