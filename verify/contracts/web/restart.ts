import { request } from 'node:http'
import { defineContract, defineScene, until } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { offered } from '../../support/core/sessions.ts'
import { exported } from './attachments.ts'
import { Client, codeOf, spelt, wordsIn, wordsSent } from './client.ts'
import { choosePreset } from './presets.ts'
import { answerIds, feedback, ratingsOf } from './ratings.ts'
import { addWorkspace, namesOf, sidebarOf, workspacesOf } from './registry.ts'

const source = 'packages/api/session-controller/README.md'
const ANSWER_DEADLINE_MS = 60_000

interface Knock {
  host: string
  cookie?: string
  channel?: string
  method?: string
}

/** Calls the server at `url` under another name. Only the header has that name. */
function statusAt(url: string, knock: Knock): Promise<unknown> {
  const { host, cookie = '', channel = 'api', method = 'pluginInventory/list' } = knock
  const headers = { host, cookie, 'content-type': 'application/json' }
  const options = { method: 'POST', headers, agent: false, signal: AbortSignal.timeout(ANSWER_DEADLINE_MS) }
  return new Promise((resolve, reject) => {
    request(`${url}/${channel}/${method}`, options, (reply) => resolve(reply.resume().statusCode))
      .on('error', reject)
      .end('{}')
  })
}

/** What can be had of a stored session without waking it. */
async function readAtRest(client: Client): Promise<Record<string, unknown>> {
  const row = await client.summary()
  return {
    row: [row?.running, row?.blank, row?.cwd?.split('/').at(-1)],
    exported: Object.values(await exported(client)).map((log) => String(log).includes('Word one.')),
    refused: [await codeOf(client.session('cancel')), await codeOf(client.open({ cwd: client.folder }))],
    fork: wordsIn(await (await client.fork()).events()),
  }
}

const restarted = defineScene({
  given: { tidies: true, preset: 'minimal', signsIn: true, effort: 'max' },
  async play({ dsh, line, given }) {
    const before = new Client(dsh, await dsh.web(), line, 'restart')
    before.script()
    const { workspaceId } = await addWorkspace(before, 'north')
    await addWorkspace(before, 'south')
    const a = await before.neighbour('a').open({ workspaceId })
    await choosePreset(a, given.preset)
    const stock = line.adapters[line.stockWire].selection
    await a.session('selectModel', { ...stock, reasoningEffort: given.effort })
    await a.say('Word one.')
    await (await before.neighbour('b').open({ workspaceId })).say('Word other.')
    await a.session('rename', { title: 'Tides' })
    // This puts the default back, so that the first session's effort can only come from its own log.
    await before.neighbour('b').session('selectModel', stock)
    await feedback(a, 'put', { messageId: (await answerIds(a))[0], rating: 'positive', ifVersion: null })
    if (given.tidies) {
      await before.request('workspace/rename', { workspaceId, title: 'Quay' })
      await before.request('workspace/archiveSession', { sessionId: before.neighbour('b').sessionId })
    }
    const old = { host: before.entrance.host, cookie: given.signsIn ? await before.signIn() : '' }
    await before.web.stop()

    const after = new Client(dsh, await dsh.web(), line, 'restart')
    after.script()
    const again = after.neighbour('a')
    const atRest = await readAtRest(again)
    const stored = {
      listed: namesOf(
        after,
        (await after.list()).map(({ sessionId }) => sessionId),
      ),
      words: wordsIn(await again.events()),
      title: (await again.projections()).values.title,
      ratings: await ratingsOf(again),
    }
    const resting = after.neighbour('b')
    const rating = { messageId: (await answerIds(resting))[0], rating: 'negative', ifVersion: null }
    await feedback(resting, 'put', rating)
    const ratedAtRest = [await ratingsOf(resting), (await feedback(resting, 'put', rating)).error?.code]
    await again.prompt('Word two.')
    await until('the request', () => after.requests.length)
    return {
      stored,
      atRest,
      effort: /effort":"(\w+)/.exec(JSON.stringify(after.requests[0]?.params))?.[1],
      ratedAtRest,
      resumed: [wordsSent(after), offered(after.requests[0])?.includes('todo_write')],
      workspaces: (await workspacesOf(after)).map(({ title, sessionIds }) => [title, namesOf(after, sessionIds)]),
      archived: namesOf(after, (await sidebarOf(after)).archivedSessionIds),
      oldCookie: await statusAt(after.web.url, old),
      oldToken: (await after.knock({ path: `/${before.entrance.search}` })).status,
    }
  },
})

export default [
  defineContract({
    id: 'web/restart-keeps-workspaces',
    claim:
      'After a restart the workspaces have their names, order and sessions, and an archived session is still archived.',
    source: 'packages/workspace/workspace/README.md',
    needs: ['web'],
    scene: restarted,
    judge({ seen, check }) {
      check('workspaces').equal(seen.workspaces, [
        ['south', ''],
        ['Quay', 'b a'],
      ])
      check('archived').equal(seen.archived, 'b')
    },
    control: { why: 'Nothing is renamed or archived.', given: { tidies: false }, mustFail: ['workspaces', 'archived'] },
  }),

  defineContract({
    id: 'web/restart-keeps-sessions',
    claim:
      'After a restart a session is listed, with its history, title and ratings, and a prompt resumes it under the preset that it had chosen.',
    source,
    needs: ['web'],
    scene: restarted,
    judge({ seen, check }) {
      check('stored').equal(seen.stored, { listed: 'b a', words: ['one'], title: 'Tides', ratings: ['positive'] })
      check('rated-at-rest').equal(seen.ratedAtRest, [['negative'], 'version-conflict'])
      check('resumed').equal(seen.resumed, [['one two'], false])
    },
    control: { why: 'It keeps the default preset.', given: { preset: 'standard' }, mustFail: ['resumed'] },
  }),

  defineContract({
    id: 'web/sessions-at-rest',
    claim:
      'A stored session is listed as started and at rest, and can be exported and forked, but not cancelled or opened in another folder. It resumes with the effort that it had chosen.',
    source,
    needs: ['web'],
    scene: restarted,
    judge({ seen, check, line }) {
      check('at-rest').equal(seen.atRest, {
        row: [false, false, 'north'],
        exported: [true],
        refused: [spelt(line, 'session/not-found'), spelt(line, 'session/conflict')],
        fork: ['one'],
      })
      check('effort').equal(seen.effort, 'max')
    },
    control: { why: 'It chose another effort.', given: { effort: 'low' }, mustFail: ['effort'] },
  }),

  defineContract({
    id: 'web/restart-keeps-sign-in',
    claim: 'After a restart a cookie still holds for its address, and the token that was printed before does not.',
    source: 'packages/client/connection/README.md',
    needs: ['web', 'web-sign-in'],
    scene: restarted,
    judge({ seen, check }) {
      check('cookie').equal(seen.oldCookie, 200)
      check('token').equal(seen.oldToken, 401)
    },
    control: { why: 'There was no sign-in.', given: { signsIn: false }, mustFail: ['cookie'] },
  }),

  defineContract({
    id: 'web/trusted-hosts',
    claim: {
      '0.2':
        'With no `--host`, it serves on 127.0.0.1. `--trusted-host` lets that name through to the sign-in, on any port unless it has one.',
      '0.1':
        'With no `--host`, it serves on 127.0.0.1. `--trusted-host` lets that name use the API, on any port unless it has one, but not settings, credentials, preset files, the desktop or a `loopback` channel.',
    },
    source: 'packages/client/connection/README.md',
    needs: ['web'],
    given: { trusted: ['any.invalid', 'one.invalid:8443'] },
    async run({ dsh, line, given, check }) {
      const flags = ['--no-open', '--port', '0', '--trusted-host', ...given.trusted]
      // On 0.2 no plugin can have a channel: see `web/plugin-channel`.
      const hasChannels = line.pick({ '0.2': false, '0.1': true })
      const patches = hasChannels ? [insert(pluginRow('web/channels'))] : []
      const [, url = ''] = await dsh
        .spawn(dsh.command('web', { patches }, flags))
        .prints(/^dsh web: (http:\/\/[^\s/]+)[\s/]/m)
      const hosts = ['any.invalid:1', 'one.invalid:8443', 'one.invalid:8444', 'sub.any.invalid']
      const passed = line.pick({ '0.2': 401, '0.1': 200 })
      const guarded = [
        'settings.describe',
        'settings.mutate',
        'settings.update',
        'settings.replace',
        'credentials.set',
        'credentials.unset',
        'credentials.describe',
        'settings.openDocument',
        'llm.discoverModels',
        'host.openPath',
        ...['read', 'copy', 'openDocument', 'remove'].map((method) => `agentPreset.${method}`),
        'host.pickDirectory',
      ]
      check('address').equal(new URL(url).hostname, '127.0.0.1')
      check('hosts').equal(await Promise.all(hosts.map((host) => statusAt(url, { host }))), [passed, passed, 403, 403])
      check('guarded').equal(
        await Promise.all(guarded.map((method) => statusAt(url, { host: 'any.invalid', method }))),
        guarded.map(() => line.pick({ '0.2': 401, '0.1': 403 })),
      )
      if (!hasChannels) return
      const answersOn = (channel: string): Promise<unknown[]> =>
        Promise.all(['localhost', 'any.invalid', 'sub.any.invalid'].map((host) => statusAt(url, { host, channel })))
      check('loopback-channel').equal(await answersOn('loopback'), [200, 403, 403])
      check('trusted-channel').equal(await answersOn('trusted-host'), [200, 200, 403])
    },
    control: { why: 'Another name is trusted.', given: { trusted: ['other.invalid'] }, mustFail: ['hosts'] },
  }),
]
