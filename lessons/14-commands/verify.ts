import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { defineLesson, definePart, type Grader } from 'dsh-kit'

/** Puts a table of new harbours in place of the lesson's. Gives what /tide says of each. */
function newTable({ file, random }: Grader, harbours: string[]): string[] {
  const rows = harbours.map((harbour) => [harbour, `${random.int(10, 23)}:${random.int(10, 59)}`])
  writeFileSync(file('tides/table.js'), `export const HIGH_TIDES = new Map(${JSON.stringify(rows)})\n`)
  return rows.map(([harbour, time]) => `High tide at ${harbour}: ${time}`)
}

const command = definePart({
  name: 'command',
  title: 'A slash command',
  edit: ['tides/index.js'],
  needs: ['web'],
  steps: {
    listed: 'the page is told of /tide, with a hint of what it takes',
    answers: '/tide HARBOUR answers from the table, with no model',
    unknown: 'an unknown harbour gives an error result that names it',
  },
  async grade(grader) {
    const { open, file, step, random } = grader
    const [harbour, unknown] = [`Port ${random.token()}`, random.token()]
    const [answer] = newTable(grader, [harbour])
    const dsh = await open({ plugins: [file('tides')] })
    const web = await dsh.web()

    const tide = (await web.commands()).find(({ name }) => name === 'tide')
    const listed = step('listed', 'Register it under the name "tide", with no slash, and give it `input: { hint }`.')
    if (!listed.holds(tide?.hint !== undefined, 'a command "tide" with a hint', tide)) return
    const { outcome, text } = await web.command(`/tide  ${harbour} `)
    step(
      'answers',
      '`rawInput` is all that follows the name, with the spaces around it. A name can have several words.',
    ).equal(
      { outcome, text, modelRequests: dsh.model.requests.length },
      { outcome: 'success', text: answer, modelRequests: 0 },
    )
    const refused = await web.command(`/tide ${unknown}`)
    const error = step('unknown', "Return { kind: 'error', text }. A handler that throws looks like a broken plugin.")
    error.equal(refused.outcome, 'error')
    error.includes(refused.text, unknown)
  },
})

const setting = definePart({
  name: 'setting',
  title: 'A setting that survives a restart',
  edit: ['tides/index.js'],
  needs: ['web'],
  steps: {
    declared: 'DSH offers the setting "harbour", with the default Brest',
    live: 'a bare /tide follows a change at once',
    restart: 'and after a restart',
  },
  async grade(grader) {
    const { open, file, step, random } = grader
    const harbour = random.token()
    const [atBrest, atHarbour] = newTable(grader, ['Brest', harbour])
    const dsh = await open({ plugins: [file('tides')] })
    const web = await dsh.web()

    const declared = step('declared', 'A field of Config becomes a setting with `.volatile()`.')
    if (!declared.equal((await web.settings()).tides?.value.harbour, 'Brest')) return
    const live = step('live', 'Call `config.harbour.get()` in the handler. A value that `apply` read stays as it was.')
    if (!live.equal((await web.command('/tide')).text, atBrest)) return
    await web.setSettings('tides', { harbour })
    if (!live.equal((await web.command('/tide')).text, atHarbour)) return
    await web.stop()

    const restarted = await dsh.web()
    step('restart', 'DSH stores a setting for you.').equal((await restarted.command('/tide')).text, atHarbour)
  },
})

const secret = definePart({
  name: 'secret',
  title: 'A secret',
  edit: ['tides/index.js'],
  needs: ['web'],
  steps: {
    unset: 'with no key, /surge gives an error and asks nobody',
    sent: 'the key goes to the service',
    hidden: 'it never goes back to the page',
    'not-quoted': "it is not in the command's answer when the service quotes it",
  },
  async grade({ open, file, step, random }) {
    const [key, revoked, surge] = [random.token(), random.token(), `${random.int(1, 99)} cm`]
    const asked: (string | undefined)[] = []
    const service = createServer(({ headers: { authorization } }, response) => {
      asked.push(authorization)
      if (authorization === `Bearer ${key}`) response.end(surge)
      else response.writeHead(401).end(`Refused: ${authorization}`)
    })
    await once(service.listen(0, '127.0.0.1').unref(), 'listening')
    try {
      const web = await (await open({ plugins: [file('tides')] })).web()
      await web.setSettings('tides', { surgeUrl: `http://127.0.0.1:${(service.address() as AddressInfo).port}` })
      const isCareful = step('unset', '`config.apiKey.get()` is undefined until the user has set it.').equal(
        { outcome: (await web.command('/surge')).outcome, requests: asked.length },
        { outcome: 'error', requests: 0 },
      )
      if (!isCareful) return

      await web.setSettings('tides', { apiKey: key })
      step('sent', 'Send the header "authorization: Bearer KEY".').equal(
        (await web.command('/surge')).text,
        `Surge: ${surge}`,
      )
      const isShown = JSON.stringify(await web.settings()).includes(key)
      step('hidden', "Give the field `.role('secret')`.").holds(!isShown, 'the settings lack the key', 'they hold it')

      await web.setSettings('tides', { apiKey: revoked })
      const { outcome, text } = await web.command('/surge')
      step(
        'not-quoted',
        "A command's text is shown and logged. Give the status, and not the service's own words.",
      ).equal({ outcome, holdsKey: text.includes(revoked) }, { outcome: 'error', holdsKey: false })
    } finally {
      service.close().closeAllConnections()
    }
  },
})

export default defineLesson({ title: 'Commands and settings', parts: [command, setting, secret] })
