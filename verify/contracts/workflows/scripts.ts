import type { Run, ToolCall } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { logged } from '../../support/core/sessions.ts'
import { type Call, call } from '../../support/trials/desk.ts'
import { programTrial as trial } from '../code-mode/boot.ts'
import { delegate, Family } from '../subagents/family.ts'

const source = 'packages/workflow/tool-workflow/README.md'
const meta = { name: 'survey', description: 'A survey' }
const workflow = (script: string, more: object = {}): Call => call('workflow', { script, meta, ...more })

function valueOf({ result = '', error }: Partial<ToolCall> = {}): unknown {
  return error ? result : JSON.parse(result.slice(result.indexOf('Return value:') + 'Return value:'.length))
}

/** The workflow's record in the session, without ids. */
const recordOf = ({ events }: Run): string[] =>
  events
    .filter(({ type }) => type.startsWith('tool-workflow/'))
    .map(({ data }) =>
      [data.name, data.seq, data.label, data.phase, data.outcome, data.stopReason].filter(Boolean).join(' '),
    )

export default [
  trial({
    id: 'workflows/children',
    claim:
      "`agent()` gives a child's answer, or `null` if it fails. The model gets the script's value, and the session logs each child.",
    source,
    given: { second: { status: 400 } as Reply },
    async act(desk, { second }) {
      const family = new Family(desk, (task) => (task === 'Cork' ? second : `${task} is calm`))
      const script = `
        phase('Ask')
        return [await agent('Child: ' + args.port + '\\nBe brief.'), await agent('Child: Cork', { label: 'cork', phase: 'Check' })]`
      const run = await family.play(workflow(script, { args: { port: 'Brest' } }))
      return { value: valueOf(run.calls[0]), count: run.calls[0]?.result?.match(/\d+ agents?/g), record: recordOf(run) }
    },
    expected: {
      value: ['Brest is calm', null],
      count: ['2 agents'],
      record: ['survey', '1 Child: Brest Ask', '1 completed', '2 cork Check', '2 failed', 'completed'],
    },
    control: { why: 'Both children answer.', given: { second: 'Fine.' }, mustFail: ['value', 'record'] },
  }),

  trial({
    id: 'workflows/structured-answer',
    claim:
      'With a `schema`, `agent()` gives the first valid object that the child reports, after which it runs nothing; mere text gives `null`.',
    source,
    given: { first: 'deep' as unknown },
    async act(desk, { first }) {
      const report = (depth: unknown): Call => call('structured_output', { depth })
      const late = call('write', { file_path: 'late', content: '' })
      const steps = [report(first), { calls: [report(7), report(8), late] }]
      const family = new Family(desk, (task, step) => (task === 'sound' && steps[step]) || 'Seven.')
      const script = `
        const schema = { type: 'object', properties: { depth: { type: 'integer' } }, required: ['depth'] }
        return [await agent('Child: sound', { schema }), await agent('Child: chat', { schema })]`
      const { calls } = await family.play(workflow(script))
      return { value: valueOf(calls[0]), late: desk.read('late'), requests: family.children.length }
    },
    expected: { value: [{ depth: 7 }, null], late: undefined, requests: 3 },
    control: { why: 'The first report is valid.', given: { first: 1 }, mustFail: ['value', 'requests'] },
  }),

  trial({
    id: 'workflows/parallel-and-pipeline',
    claim:
      '`parallel` and `pipeline` keep the order of their items and give `null` for one that throws. A script has no Node globals.',
    source,
    given: { bad: 2 },
    async act(desk, { bad }) {
      const script = `
        const check = (item) => { if (item === ${bad}) throw new Error('bad'); return item * 10 }
        return [
          await parallel([1, 2, 3].map((item) => async () => check(item))),
          await pipeline([1, 2, 3], check, (last, item, index) => [last, item, index].join()),
          [typeof process, typeof require, typeof fetch, typeof setTimeout].join(),
        ]`
      return { value: valueOf((await desk.turn(workflow(script))).calls[0]) }
    },
    expected: { value: [[10, null, 30], ['10,1,0', null, '30,3,2'], 'undefined,undefined,undefined,undefined'] },
    control: { why: 'No item throws.', given: { bad: 0 }, mustFail: ['value'] },
  }),

  trial({
    id: 'workflows/misuse',
    claim: 'A misused hook throws even from inside `parallel` or `pipeline`, which take at most 4,096 items.',
    source,
    given: { most: 4097 },
    async act(desk, { most }) {
      const script = `
        const uses = [
          () => parallel([() => agent('')]),
          () => pipeline([1], () => agent('Child: a', { efort: 'high' })),
          () => agent('Child: a', { schema: { type: 'string' } }),
          () => pipeline([1]),
          () => pipeline(Array(${most}).fill(1), String),
          () => parallel(Array(${most}).fill(String)),
          () => parallel(Array(4096).fill(String)),
        ]
        return Promise.all(uses.map((use) => use().then(() => 'ok', (error) => error.code)))`
      return { codes: valueOf((await desk.turn(workflow(script))).calls[0]) }
    },
    expected: {
      codes: [
        'INVALID_ARGUMENT',
        'UNSUPPORTED_OPTION',
        'UNSUPPORTED_SCHEMA',
        'INVALID_ARGUMENT',
        'ITEM_CAP',
        'ITEM_CAP',
        'ok',
      ],
    },
    control: { why: 'No list is too long.', given: { most: 1 }, mustFail: ['codes'] },
  }),

  // Its children may still be heard from afterwards, so its id sorts after the others of this boot.
  trial({
    id: 'workflows/too-many-agents',
    claim:
      'A script may ask for 1,000 children and no more. Those that it leaves unfinished do not hold up its result.',
    source,
    given: { count: 1001 },
    async act(desk, { count }) {
      const script = `
        const refused = []
        for (let number = 1; number <= ${count}; number++) agent('Child: a').catch(({ code }) => refused.push([number, code]))
        for (let tick = 0; tick < 100; tick++) await null
        return [...refused]`
      const family = new Family(desk, () => ({ text: 'Working', hang: true }))
      return { refused: valueOf((await family.play(workflow(script))).calls[0]) }
    },
    expected: { refused: [[1001, 'AGENT_CAP']] },
    control: { why: 'It asks for 1,000.', given: { count: 1000 }, mustFail: ['refused'] },
  }),

  trial({
    id: 'workflows/failures',
    claim:
      'Bad `meta` or syntax is refused before a run starts. A script that throws or returns no JSON is an error, and logged as one.',
    source,
    given: { failing: "throw new Error('aground')" },
    async act(desk, { failing }) {
      const metas = [
        { ...meta, name: '' },
        { ...meta, owner: 'Ann' },
      ].map((bad) => workflow('', { meta: bad }))
      const run = await desk.turn(
        ...metas,
        ...['return (', failing, 'return () => {}'].map((script) => workflow(script)),
      )
      return {
        told: run.calls.map(({ code, result }) => code ?? /aground|not plain JSON/.exec(result ?? '')?.[0]),
        ends: logged(run, 'tool-workflow/run-end', 'stopReason'),
      }
    },
    expected: {
      told: ['META_INVALID', 'META_INVALID', 'SCRIPT_PARSE', 'aground', 'not plain JSON'],
      ends: ['error', 'error'],
    },
    control: { why: 'One script ends well.', given: { failing: '' }, mustFail: ['told', 'ends'] },
  }),

  trial({
    id: 'workflows/long-value',
    claim: "The model gets 50,000 characters of a script's value, and the number that were cut.",
    source,
    given: { length: 50_005 },
    async act(desk, { length }) {
      const [told = ''] = await desk.told(workflow(`return 'z'.repeat(${length})`))
      return { kept: /"z+/.exec(told)?.[0].length, cut: /truncated: (\d+)/.exec(told)?.[1] }
    },
    expected: { kept: 50_000, cut: '7' },
    control: { why: 'The value is short.', given: { length: 5 }, mustFail: ['kept', 'cut'] },
  }),

  trial({
    id: 'workflows/cancel',
    claim: 'Cancelling the turn stops the child at work, starts no other, and is logged.',
    source,
    given: { first: call('pull', { text: 'cancel-parent' }) as Reply },
    async act(desk, { first }) {
      const family = new Family(desk, (task, step) =>
        task === 'b' ? 'Fine.' : ([first, { text: 'On', hang: true }][step] ?? ''),
      )
      const run = await family.play(workflow("await agent('Child: a').catch(() => {}); await agent('Child: b')"))
      return { record: recordOf(run), turn: run.end?.kind }
    },
    expected: { record: ['survey', '1 Child: a', '1 cancelled', 'cancelled'], turn: 'aborted' },
    control: { why: 'Nothing cancels.', given: { first: 'Fine.' }, mustFail: ['record', 'turn'] },
  }),

  trial({
    id: 'workflows/background',
    claim: 'A workflow in the background is a job, whose output ends with its value.',
    source,
    needs: ['sandbox', 'workflow-jobs'],
    given: { script: "return 'landfall'" },
    async act(desk, { script }) {
      const { calls } = await new Family(desk, () => '').play(
        workflow(script, { run_in_background: true }),
        ({ results }) => call('job_output', { job_id: /job (\S+)\./.exec(results[0]?.text ?? '')?.[1], wait: true }),
      )
      return { told: calls.map(({ result }) => result?.match(/background|landfall|status: \w+/g)) }
    },
    expected: { told: [['background'], ['landfall', 'status: completed']] },
    control: { why: 'The script throws.', given: { script: 'throw 1' }, mustFail: ['told'] },
  }),

  trial({
    id: 'workflows/children-are-confined',
    claim: 'The children of a read-only session cannot write, whether a workflow or `subagent` starts them.',
    source: 'packages/subagent/subagent/README.md',
    given: { preset: 'read-only' },
    async act(desk, { preset }) {
      await desk.command(`/permission ${preset}`)
      const family = new Family(desk, (task, step) =>
        step === 0 ? call('write', { file_path: task, content: '' }) : 'Tried.',
      )
      await family.play(workflow("await agent('Child: a')"), delegate('b'))
      await family.notices(1)
      return { tries: family.toldChildren.length, written: ['a', 'b'].filter((name) => desk.read(name) !== undefined) }
    },
    expected: { tries: 2, written: [] },
    control: { why: 'The session may write.', given: { preset: 'workspace-write' }, mustFail: ['written'] },
  }),
]
