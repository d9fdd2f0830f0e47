import { callTool, definePart, say } from 'dsh-kit'
import { OUT, reachedModel, rollOut } from './runner.ts'

export const prompt = definePart({
  name: 'prompt',
  title: 'Four components that the model is sent',
  edit: ['in-dsh/prompt.ts', 'in-dsh/disable-tools.ts'],
  needs: ['sdk'],
  steps: {
    persona: 'systemprompt.md is the persona',
    guardrails: 'guardrails.md is prompt text',
    memory: 'LongTermMEMORY.md is context',
    descriptions: 'tool_descriptions/ holds the descriptions that the model sees',
    'not-offered': 'the tools that guardrails.md disables are not offered, and the others are',
    'not-run': 'a disabled tool does not run when the model calls it anyway',
  },
  async grade(grader) {
    const { step, random } = grader
    // DSH knows these variables, so text that is taken for a template changes, and the turn still runs.
    const text = (): string => `${random.token()} says {{${random.pick(['provider', 'model'])}}} and $& 中`
    const [persona, guardrails, memory, guidance, description] = [text(), text(), text(), text(), text()]
    const [described, untouched] = random.pick([
      ['read', 'glob'],
      ['glob', 'read'],
    ] as const)
    const [alsoDisabled, kept] = random.pick([
      ['bash', 'grep'],
      ['grep', 'bash'],
    ] as const)
    const made = `${random.token()}.txt`
    const rollout = await rollOut(grader, {
      harness: {
        'systemprompt.md': `${persona}\n`,
        'guardrails.md': `---\ndisabled_tools: [write, ${alsoDisabled}]\n---\n${guardrails}\n`,
        'LongTermMEMORY.md': `${memory}\n`,
        'tool_descriptions/tool_guidance.md': `${guidance}\n`,
        [`tool_descriptions/${described}.md`]: `${description}\n`,
      },
      task: { prompt: 'Make a note.' },
      model: [
        callTool('write', { file_path: made, content: 'x' }),
        callTool(alsoDisabled, { command: 'true', description: 'Nothing', pattern: 'x' }),
        say('Done.'),
      ],
    })
    const { system, messages, tools } = reachedModel(rollout)
    const offered = tools.map(({ name }) => name)
    const descriptionOf = (tool: string): string | undefined => tools.find(({ name }) => name === tool)?.description
    const braces = 'The text must arrive as it is, braces and all: pass it through `literal`.'

    step('persona', braces).includes(system, persona, `the text of systemprompt.md, ${persona}`)
    step('guardrails', `Add a section. ${braces}`).includes(system, guardrails, `the guardrails, ${guardrails}`)
    step('memory', `Use \`systemPrompt.context\`, which arrives as a message. ${braces}`).includes(
      messages.map((message) => message.text).join('\n'),
      memory,
    )
    const describe = step('descriptions', 'NAME.md replaces the description of NAME. tool_guidance.md is a section.')
    describe.equal(descriptionOf(described), description, `${described} is described as "${description}"`)
    describe.matches(descriptionOf(untouched), /\w+ \w+ \w+/)
    describe.excludes(descriptionOf(untouched), description, `that text in the description of ${untouched}`)
    describe.includes(system, guidance, `the text of tool_guidance.md, ${guidance}`)

    const hide = step('not-offered', "Filter the assembly's tools by name.")
    for (const tool of ['write', alsoDisabled]) hide.excludes(offered, tool)
    for (const tool of ['read', 'edit', kept]) hide.includes(offered, tool)

    const refuse = step('not-run', 'Hiding a tool does not stop a call to it. Add a `ctx.tools.guard`.')
    const isMade = rollout.dsh.workspace.has(`${OUT}/workspace/${made}`)
    refuse.holds(!isMade, 'the disabled `write` makes no file', `${made} is in the workspace`)
    for (const turn of [1, 2]) refuse.matches(rollout.requests[turn]?.results[0]?.text, /^Error: /)
  },
})
