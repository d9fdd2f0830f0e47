import { callTool, defineLesson, definePart, type Grader, type Patch, type Run, say } from 'dsh-kit'

/** One turn in which the model calls word_count with each input. */
async function callWith(
  grader: Grader,
  inputs: object[],
  patches: (string | Patch)[] = [],
  leavesOut: string[] = [],
): Promise<Run> {
  const dsh = await grader.open({
    profile: 'bare',
    leavesOut,
    patches: [grader.file('cordis.patch.yml'), ...patches],
    model: [...inputs.map((input) => callTool('word_count', input)), say('Done.')],
  })
  return dsh.headless('Count these.')
}

const tool = definePart({
  name: 'tool',
  title: 'A tool with a schema',
  edit: ['word-count.ts'],
  steps: {
    offered: 'the model is offered word_count',
    'text-required': 'a call with no text is refused before your code runs',
    'unit-checked': 'a unit other than words, chars or lines is refused too',
    words: 'it counts words when no unit is given',
    units: 'it counts in the unit that the model asks for',
  },
  async grade(grader) {
    const { step, random, booted } = grader
    const words = random.words(random.int(4, 30))
    const lines = random.words(random.int(2, 9))
    const [plain, untidy, severalLines] = [words.join(' '), `  ${words.join(' \t')}\n`, lines.join(' x\n')]
    const [foreign, gappy] = [`${plain} déjà 潮水`, lines.join('\n\n')]
    const cases = [
      { id: 'words', input: { text: plain }, answer: `${words.length} words` },
      { id: 'words', input: { text: untidy }, answer: `${words.length} words` },
      { id: 'words', input: { text: `${foreign} it's high-tide -` }, answer: `${words.length + 5} words` },
      { id: 'words', input: { text: '' }, answer: '0 words' },
      { id: 'units', input: { text: plain, unit: 'chars' }, answer: `${plain.length} chars` },
      { id: 'units', input: { text: severalLines, unit: 'lines' }, answer: `${lines.length} lines` },
      { id: 'units', input: { text: foreign, unit: 'chars' }, answer: `${foreign.length} chars` },
      { id: 'units', input: { text: gappy, unit: 'lines' }, answer: `${2 * lines.length - 1} lines` },
      { id: 'units', input: { text: plain, unit: 'words' }, answer: `${words.length} words` },
    ] as const
    const badUnit = random.pick(['pages', 'bytes', 'syllables', 'tokens'])
    const run = booted(await callWith(grader, [{}, { text: plain, unit: badUnit }, ...cases.map(({ input }) => input)]))
    const [noText, wrongUnit, ...counts] = run.calls

    const offered = run.requests[0]?.tools.map(({ name }) => name)
    if (!step('offered', 'Register a tool with exactly that name.').includes(offered, 'word_count')) return
    step('text-required', 'DSH refuses only what `parameters` rules out. Mark `text` as required.').holds(
      noText?.code === 'INVALID_ARGS',
      'DSH answers word_count({}) with "invalid arguments"',
      noText?.result,
    )
    step(
      'unit-checked',
      'Declare `unit` in `parameters`, with an `enum`. An undeclared argument is let through.',
    ).holds(
      wrongUnit?.code === 'INVALID_ARGS',
      `DSH answers the unit "${badUnit}" with "invalid arguments"`,
      wrongUnit?.result,
    )
    const advice = {
      words: 'A word is a run of characters that are not white space. Spaces, tabs and line ends only separate words.',
      units:
        'Count in `args.unit` when the call has one, and return that unit with the count. A character may be several bytes, and a blank line is a line.',
    }
    for (const [index, { id, input, answer }] of cases.entries()) {
      step(id, advice[id]).equal(counts[index]?.result, answer, `"${answer}" for ${JSON.stringify(input)}`)
    }
  },
})

const config = definePart({
  name: 'config',
  title: 'A default that a patch overrides',
  edit: ['word-count.ts', 'chars.patch.yml'],
  steps: {
    'default-unit': 'the config key defaultUnit sets the default',
    'call-wins': 'a unit in the call wins over the default',
    'bad-config': 'a defaultUnit that is no unit keeps the plugin from loading',
    patched: 'chars.patch.yml makes chars the default',
  },
  async grade(grader) {
    const { step, random, booted, file } = grader
    const words = random.words(random.int(3, 20))
    const text = words.join('\n')
    const withDefault = (defaultUnit: string): Patch[] => [[{ id: 'word-count', config: { defaultUnit } }]]
    const [configured, misconfigured, patched] = await Promise.all([
      callWith(grader, [{ text }, { text, unit: 'words' }], withDefault('lines')),
      callWith(grader, [], withDefault(random.token()), ['word-count']),
      callWith(grader, [{ text }], [file('chars.patch.yml')]),
    ])

    const [byDefault, asked] = booted(configured).calls
    step('default-unit', 'Take `config` as the second argument of `apply`, and fall back on its `defaultUnit`.').equal(
      byDefault?.result,
      `${words.length} lines`,
      `"${words.length} lines", with defaultUnit: lines and no unit in the call`,
    )
    step('call-wins', 'The default is only for calls that name no unit.').equal(asked?.result, `${words.length} words`)
    const isOffered = misconfigured.requests.some(({ tools }) => tools.some(({ name }) => name === 'word_count'))
    step('bad-config', 'Export a schema named `Config` whose `defaultUnit` allows only the three units.').holds(
      !isOffered && misconfigured.rows.some(({ id, state }) => id === 'word-count' && state === 'failed'),
      'the plugin does not load',
      'it loaded, and the model was offered word_count',
    )
    step('patched', 'The entry needs the id "word-count": DSH ignores an unknown id in silence.').equal(
      booted(patched).calls[0]?.result,
      `${text.length} chars`,
    )
  },
})

export default defineLesson({
  title: 'Tools',
  parts: [tool, config],
  demo: { task: 'Count the words in: the tide is out', script: 'model.yaml', patches: ['cordis.patch.yml'] },
})
