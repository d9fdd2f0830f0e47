import { cpSync } from 'node:fs'
import { callTool, defineLesson, definePart, type Dsh, type Grader, type Run } from 'dsh-kit'

const RULE = 'make check'
const RELEASE_STEPS = ['make harbours', 'make publish']

/** A workspace that holds one of the learner's files or folders. */
async function projectWith(grader: Grader, name: string, rows: string[]): Promise<Dsh> {
  const dsh = await grader.open({ profile: 'bare', rows, model: ['Done.'] })
  cpSync(grader.file(name), dsh.workspace.at(name), { recursive: true })
  return dsh
}

function firstMessages({ requests }: Run): string {
  return requests[0]?.messages.map(({ text }) => text).join('\n') ?? ''
}

const section = definePart({
  name: 'section',
  title: 'A prompt section',
  edit: ['house-style.ts'],
  steps: {
    text: 'the system prompt names the team and the model',
    order: 'the section stands after the persona',
    braces: "braces in a team's name stay text",
  },
  async grade({ open, file, step, booted, random, line }) {
    const persona = random.token()
    async function turnFor(team: string): Promise<Run> {
      const config = [
        { id: 'house-style', config: { team } },
        { id: 'system-prompt', config: { [line.core.personaKey]: persona } },
      ]
      const dsh = await open({ profile: 'bare', patches: [file('cordis.patch.yml'), config], model: ['Done.'] })
      return booted(await dsh.headless('Who are you?'))
    }
    const [team, oddTeam] = [random.token(), `the {{${random.token()}}} squad`]
    const [plain, odd] = await Promise.all([turnFor(team), turnFor(oddTeam)])

    const [request] = plain.requests
    const sentence = `You work for ${team} and run on ${request?.model}.`
    const system = request?.system ?? `no request: ${plain.end?.error?.message}`
    const advice = 'Call `ctx.systemPrompt.section`. The team comes from the config, and the model from a variable.'
    if (!step('text', advice).includes(system, sentence)) return
    step('order', 'Sections are sorted by `order`, and the persona has 0.').holds(
      system.includes(persona) && system.indexOf(persona) < system.indexOf(sentence),
      'the persona, and then your section',
      system,
    )
    step('braces', "A section's text is a template. Pass the team through a variable of your own.").includes(
      odd.requests[0]?.system ?? `the turn failed: ${odd.end?.error?.message}`,
      `You work for ${oddTeam} and`,
    )
  },
})

const instructions = definePart({
  name: 'instructions',
  title: 'Standing instructions',
  edit: ['AGENTS.md'],
  steps: { rule: 'the model is told to run make check', lean: 'the release steps are not sent with every task' },
  async grade(grader) {
    const { step, booted, line } = grader
    const dsh = await projectWith(grader, 'AGENTS.md', line.core.rows.instructions)
    const sent = firstMessages(booted(await dsh.headless('Fix a typo.')))
    step('rule', `Add a line to AGENTS.md that names \`${RULE}\`.`).includes(sent, RULE)
    for (const command of RELEASE_STEPS) {
      step('lean', 'Take the release steps out of AGENTS.md. They move to the skill.').excludes(sent, command)
    }
  },
})

const skill = definePart({
  name: 'skill',
  title: 'A skill that loads on demand',
  edit: ['.dsh/skills/release/SKILL.md'],
  steps: {
    listed: 'the catalog lists the skill "release"',
    lean: 'its steps are not in the catalog',
    loads: 'the skill tool gives the steps',
  },
  async grade(grader) {
    const { step, booted, line } = grader
    const dsh = await projectWith(grader, '.dsh', line.core.rows.skills)
    dsh.model.script([callTool('skill', { name: 'release' }), 'Done.'])
    const run = booted(await dsh.headless('Ship it.'))
    const catalog = /<available_skills>[^]*<\/available_skills>/.exec(firstMessages(run))?.[0] ?? 'no catalog'

    const advice = 'DSH skips a skill in silence unless its front matter has both `name` and `description`.'
    if (!step('listed', advice).matches(catalog, /`release`/)) return
    for (const command of RELEASE_STEPS) {
      step('lean', 'The description is sent with every task. Say when to use the skill, not how.').excludes(
        catalog,
        command,
      )
      step('loads', 'Put the release steps below the front matter.').includes(run.calls[0]?.result, command)
    }
  },
})

export default defineLesson({
  title: 'Context',
  parts: [section, instructions, skill],
  demo: { task: 'Release the tide tables.', script: 'model.yaml', patches: ['cordis.patch.yml'] },
})
