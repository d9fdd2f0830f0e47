import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('11-proactive-agent', { failsAt: ['once/row', 'crash/running', 'policy/stranger', 'executor/folder'] })

/** Takes the de-duplication out of the database, and puts `check` before the insert. */
const checkedBy = (check) => [
  [' UNIQUE', ''],
  ['ON CONFLICT (delivery) DO NOTHING', ''],
  ['export class', 'const seen = new Set()\nexport class'],
  ['const insert =', `${check}\nconst insert =`],
]

proveLesson('11-proactive-agent', {
  wrong: [
    {
      name: 'remembers deliveries in memory only',
      edits: { 'tickets.ts': checkedBy('if (seen.has(trigger.delivery)) return false\nseen.add(trigger.delivery)') },
      failsAt: 'once/restart',
      says: 'only in memory',
    },
    {
      name: 'checks, awaits and then inserts',
      edits: {
        'tickets.ts': checkedBy(
          `if (this.#db.prepare('SELECT 1 FROM tickets WHERE delivery = ?').get(trigger.delivery)) return false
          await new Promise(setImmediate)`,
        ),
      },
      failsAt: 'once/ten',
      says: 'one statement',
    },
    {
      name: 'tells deliveries apart by their words',
      edits: {
        'tickets.ts': [
          ['(delivery) DO', 'DO'],
          ['request    TEXT NOT NULL', 'request TEXT NOT NULL UNIQUE'],
        ],
      },
      failsAt: 'once/distinct',
      says: 'same thing twice',
    },
    {
      name: 'signs JSON that it has parsed and written again',
      edits: { 'source.ts': ['update(body)', 'update(JSON.stringify(jsonObject(body)) ?? body)'] },
      failsAt: 'once/signed',
      says: 'bytes as they came',
    },
    {
      name: 'answers first and stores a moment later',
      edits: {
        'main.ts': ['await tickets.add(trigger, verdict)', 'setImmediate(() => tickets.add(trigger, verdict))'],
      },
      failsAt: 'crash/accepted',
      says: 'before the webhook answers',
    },
    {
      name: 'looks for its comment on the first page only',
      edits: { 'channel.ts': ['comments.length < PAGE_SIZE', 'true'] },
      failsAt: 'crash/comment',
      says: 'every page',
    },
    {
      name: 'takes a comment that it tried for one that it posted',
      edits: { 'channel.ts': ['mayExist && (await isPosted(settings, ticket, marker))', 'mayExist'] },
      failsAt: 'crash/comment',
      says: 'GitHub had refused it',
    },
    {
      name: 'matches part of a login',
      edits: { 'policy.ts': ['listed.toLowerCase() === name.toLowerCase()', 'name.startsWith(listed)'] },
      failsAt: 'policy/stranger',
      says: 'whole name',
    },
    {
      name: 'queues waiting tickets at a restart',
      edits: { 'tickets.ts': ["WHERE state = 'running'", "WHERE state IN ('running', 'waiting')"] },
      failsAt: 'policy/waits',
      says: 'leave a waiting ticket alone',
    },
    {
      name: 'takes a decision on any ticket',
      edits: { 'tickets.ts': [" AND state = 'waiting'", ''] },
      failsAt: 'policy/decided',
      says: 'approving a rejected ticket',
    },
    {
      name: 'has one folder for each issue',
      edits: { 'executor.ts': ['${ticket.id}-${ticket.attempts}', '${ticket.issue}'] },
      failsAt: 'executor/folder',
      says: 'earlier ticket',
    },
    {
      name: 'runs every ticket read-only or with full access',
      edits: { 'executor.ts': ['ticket.preset', "ticket.preset === 'read-only' ? 'read-only' : 'danger-full-access'"] },
      failsAt: 'executor/preset',
      says: 'danger-full-access',
    },
    {
      name: 'compares paths without the separator',
      edits: { 'confine.ts': ['folder + sep', 'folder'] },
      failsAt: 'executor/confined',
      says: 'starts alike',
    },
    {
      name: 'has ON CONFLICT with no UNIQUE',
      edits: { 'tickets.ts': [' UNIQUE', ''] },
      failsAt: 'once/row',
      says: 'needs a UNIQUE column',
    },
    {
      name: "takes any ticket's marker for its own",
      edits: { 'channel.ts': ['startsWith(marker)', "startsWith('<!-- ticket')"] },
      failsAt: 'crash/comment',
      says: "this ticket's marker",
    },
    {
      name: 'compares a login by case',
      edits: { 'policy.ts': ['lists(rule.users, user)', 'rule.users.includes(user)'] },
      failsAt: 'policy/case',
      says: 'in any case',
    },
    {
      name: 'lets other tools through',
      edits: { 'confine.ts': [/return `\$\{tool\}.*/, 'return undefined'] },
      failsAt: 'executor/confined',
      says: 'not among FILE_TOOLS',
    },
    {
      name: 'has one folder for each ticket, not each attempt',
      edits: { 'executor.ts': ['-${ticket.attempts}', ''] },
      failsAt: 'executor/attempt',
      says: 'ticket.attempts',
    },
    {
      name: 'has a guard that does not load',
      edits: { 'confine.ts': ['const folder =', 'const ='] },
      failsAt: 'executor/folder',
      says: /left the row "confine" out[^]*confine\.ts:\d+/,
    },
  ],
})
