import { callTool, defineLesson, definePart, type DshOptions, type Grader, say, until, type WebDriver } from 'dsh-kit'

type Tab = Awaited<ReturnType<WebDriver['page']>>

/** Ends the part if the learner's half threw, or the page did not come up. */
async function assertSound(tab: Tab): Promise<void> {
  const { failure, problems, halves } = await tab.state()
  const own = problems.find((problem) => problem.level === 'error' && problem.package === 'dsh-buoy')
  if (own) throw new Error(`${own.place ?? 'buoy/client.js'}: ${own.message}`)
  if (halves.some(({ registeredAs }) => registeredAs))
    throw new Error("The `id` in client.js must be the package's name.")
  if (failure) throw new Error(`One browser half that fails takes the whole page down. It says:\n${failure}`)
}

/** The page after one turn, since it has no dock before the first message. */
async function afterTurn({ open, file }: Grader, model: DshOptions['model']): Promise<{ web: WebDriver; tab: Tab }> {
  const dsh = await open({ plugins: [file('buoy')], model, timeoutMs: 60_000 })
  const web = await dsh.web()
  const tab = await web.page()
  await assertSound(tab)
  await tab.send('How is the sea?')
  await assertSound(tab)
  return { web, tab }
}

const panel = definePart({
  name: 'panel',
  title: 'A panel',
  edit: ['buoy/client.js'],
  needs: ['web', 'browser'],
  steps: {
    drawn: 'the panel stands by the composer, and shows the harbour',
    live: 'it follows a change of the setting',
  },
  async grade(grader) {
    const { step, random } = grader
    const { web, tab } = await afterTurn(grader, [say('Calm.')])
    const shown = (): Promise<string[]> =>
      tab.page.locator('[data-slot="conversation.composer.dock"] [aria-label=Harbour]').allTextContents()
    const advice = "Fill the slot 'conversation.composer.dock'. A slot whose name is misspelt is waited for in silence."
    if (!step('drawn', advice).equal(await shown(), ['Harbour: Brest'])) return

    const harbour = random.token()
    await web.setSettings('buoy', { harbour })
    // A panel that never follows makes no sound. The step below says so.
    await until(
      'the panel',
      async () => (await shown()).join().includes(harbour),
      Math.min(grader.timeoutMs, 10_000),
    ).catch(() => {})
    step('live', 'React draws again only when it is told. Subscribe, with useSyncExternalStore.').equal(await shown(), [
      `Harbour: ${harbour}`,
    ])
  },
})

const card = definePart({
  name: 'card',
  title: 'A tool card',
  edit: ['buoy/client.js'],
  needs: ['web', 'browser'],
  steps: {
    drawn: 'each call of wave_height has your card, which survives a call that is still running',
    result: 'it shows the buoy and the result, as text',
    error: 'a failed call is an alert with the error',
  },
  async grade(grader) {
    const { step, random } = grader
    const buoy = `<b>${random.token()}</b>`
    const calls = [callTool('wave_height', { buoy }), callTool('wave_height', { buoy: 'lost' })]
    const { tab } = await afterTurn(grader, [...calls, say('Choppy.')])
    const cards = tab.page.locator('[data-chat-call-id] [aria-label="Wave height"]')
    const texts = await cards.allTextContents()

    const advice = "Fill the slot 'tool.call.toolview', with the tool's name as the `key`."
    if (!step('drawn', advice).equal(texts.length, 2, '2 cards')) return
    step('result', 'The arguments are JSON text in `block.call.argsRaw`. Pass text as a child, never as HTML.').equal(
      texts[0],
      `${buoy}: ${buoy.length * 10} cm`,
    )
    const error = step('error', "Look at `block.isError`, and give that card alone `role: 'alert'`.")
    error.equal([await cards.first().getAttribute('role'), await cards.last().getAttribute('role')], [null, 'alert'])
    error.includes(texts[1], 'that buoy does not answer')
  },
})

export default defineLesson({ title: 'A panel and a tool card in the web page', parts: [panel, card] })
