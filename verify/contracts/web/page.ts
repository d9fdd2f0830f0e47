import { defineContract } from 'dsh-kit'

export default defineContract({
  id: 'web/page',
  claim:
    "The page boots in a browser, sends a message, and shows the answer's Markdown, with any HTML in it left inert.",
  needs: ['web', 'browser'],
  given: { answer: 'High **water** <b id="planted">at six</b>. Over.' },
  async run({ dsh, given, check }) {
    dsh.model.script([given.answer])
    const tab = await (await dsh.web()).page()
    const { failure } = await tab.state()
    check('boots').equal(failure ?? 'booted', 'booted')
    if (failure) return
    await tab.send('When is high water?')
    await tab.page.getByText('Over.').first().waitFor()
    check('sent').includes(
      dsh.model.requests.map(({ user }) => user),
      'When is high water?',
    )
    check('markdown').includes(await tab.page.locator('strong').allTextContents(), 'water')
    check('html').equal(await tab.page.locator('#planted').count(), 0)
  },
  control: { why: 'The answer has no Markdown.', given: { answer: 'High water. Over.' }, mustFail: ['markdown'] },
})
