import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { callTool, definePart, say } from 'dsh-kit'

export const budget = definePart({
  name: 'budget',
  title: 'A budget that stops a turn',
  edit: ['budget.ts'],
  steps: {
    stops: 'a turn that has spent its budget takes no further step',
    blocked: 'that turn ends as blocked',
    fresh: 'the next turn has a new budget',
  },
  async grade({ open, file, step, random }) {
    const [steps, usage] = [random.int(3, 5), { inputTokens: random.int(100, 150), outputTokens: random.int(100, 150) }]
    const maxTokens = steps * (usage.inputTokens + usage.outputTokens)
    const work = (count: number): ReturnType<typeof callTool>[] =>
      Array.from({ length: count }, (_, at) => callTool('work', { at }, { usage }))
    const dsh = await open({
      profile: 'bare',
      plugins: [file('work.ts'), { use: file('budget.ts'), config: { maxTokens } }],
    })
    const warm = await dsh.warm()

    dsh.model.script([...work(steps * 3), say('Done.')])
    const runaway = await warm.run('Keep working.', { sessionId: 'one' })
    step('stops', 'Count input and output tokens, and stop when they reach the budget.').equal(
      runaway.requests.length,
      steps,
      `${steps} model requests, at ${maxTokens / steps} tokens each with a budget of ${maxTokens}`,
    )
    step('blocked', "Return { kind: 'reject' }. An exception would look like a crash.").equal(
      runaway.end?.kind,
      'blocked',
    )

    dsh.model.script([...work(steps - 1), say('Done.', { usage })])
    const modest = await warm.run('A little more.', { sessionId: 'one' })
    step('fresh', 'Count only the messages whose `data.turn` is this turn.').equal(modest.end?.kind, 'completed')
  },
})

/** The learner's budget, with each of its rejections turned into a cancel. */
const ABORTING = `import * as theirs from './theirs.ts'
export function apply(ctx, config) {
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const decision = await next()
    if (decision.kind === 'reject') agent.cancel({ kind: 'user' })
    return decision
  })
  ctx.plugin(theirs, config)
}
`

export const scenario = definePart({
  name: 'scenario',
  title: 'A regression test of your own',
  edit: ['budget.dsh.yaml'],
  steps: {
    passes: 'the scenario passes',
    bites: 'it fails when the budget is taken out',
    reason: 'it fails when the turn ends at the same step for another reason',
  },
  async grade({ file, folder, scenariosPass, step }) {
    function passesWith(name: string, budgetSource: string): Promise<boolean> {
      mkdirSync(join(folder, name))
      for (const one of ['budget.dsh.yaml', 'work.ts', 'meter.ts']) cpSync(file(one), join(folder, name, one))
      cpSync(file('budget.ts'), join(folder, name, 'theirs.ts'))
      writeFileSync(join(folder, name, 'budget.ts'), budgetSource)
      return scenariosPass(`${name}/budget.dsh.yaml`)
    }

    const [passes, passesGutted, passesAborted] = await Promise.all([
      scenariosPass('budget.dsh.yaml'),
      passesWith('without-budget', 'export function apply(): void {}\n'),
      passesWith('aborting', ABORTING),
    ])
    step('passes', 'Run `dsh-kit test budget.dsh.yaml` to see why.').holds(passes === true, 'it passes', 'it fails')
    step('bites', 'A test that cannot fail proves nothing. Script more usage than the budget allows.').holds(
      !passesGutted,
      'it fails with an empty budget.ts',
      'it still passes',
    )
    step('reason', 'Many things exit 1. Under `events`, expect a turn/end whose reason is `blocked`.').holds(
      !passesAborted,
      'it fails when the turn is aborted in place of blocked',
      'it still passes',
    )
  },
})
