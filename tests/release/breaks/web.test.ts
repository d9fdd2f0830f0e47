import { testSlips } from '../../support/slips.ts'

const NESTED = 'dsh/node_modules/@deepseek-ai'

const onBothLines = [
  ['web/workspace-order', 'first', 'dsh-workspace', '[id, ...state.workspaceIds]', '[...state.workspaceIds, id]'],
  ['web/routes', 'answers', 'dsh-host-webserver', 'prefix.length > best.path.length', 'true'],
  ['web/rating-refusals', 'answers', 'dsh-message-feedback', 'Buffer.byteLength(note, "utf8")', 'note.length'],
  ['plugins/first-answer', 'bail', 'cordis', 'value !== null && value !== false && ', 'value !== null && '],
  ['plugins/timers-end-with-plugin', 'late', 'cordis-plugin-timer', 'return () => clearTimeout(timer);', ''],
]

testSlips({
  '0.2.1-rc.2': [
    ...onBothLines,
    ['web/cancel', 'words', 'dsh-api-session-controller', '{ keepInbox: true }', '{}'],
    ['web/history-pages', 'messages', 'dsh-api-session-controller', 'count >= maxMessages', 'count > maxMessages'],
    ['web/cookie-scope', 'here', 'dsh-client-connection', ' || payload.authority !== authority', ''],
    ['web/guests', 'answers', 'dsh-api-remote-access', ' && left.id === right.id', ''],
    [
      'web/file-tree',
      'outside',
      `${NESTED}/dsh-api-workspace-files`,
      'if (!this.ctx.fs.contains(root, target))',
      'if (false)',
    ],
    [
      'web/mention-bounds',
      'withheld',
      `${NESTED}/dsh-file-reference-local`,
      'status.isSymbolicLink() || !status.isDirectory()',
      'false',
    ],
    ['web/stock-values', 'changed', `${NESTED}/dsh-web-app/cordis.patch.yml`, 'compression: gzip', 'compression: none'],
  ],
  '0.1.0-rc.8': [
    ...onBothLines,
    ['web/cancel', 'words', 'dsh-host-apiproxy', '{ keepInbox: true }', '{}'],
    ['web/history-pages', 'messages', 'dsh-host-apiproxy', 'count >= maxMessages', 'count > maxMessages'],
    ['web/trusted-hosts', 'guarded', 'dsh-client-connection', '"credentials.set",\n\t"credentials.unset",', ''],
    ['web/own-presets', 'modes', 'dsh-agent-presets', 'await tightenModes(dir);', ''],
    [
      'web/mention-bounds',
      'withheld',
      'dsh-file-reference-local',
      'status.isSymbolicLink() || !status.isDirectory()',
      'false',
    ],
    [
      'composition/stock-values',
      'changed',
      'dsh-base/cordis.patch.yml',
      'maxInlineBytes: 50000',
      'maxInlineBytes: 500000',
    ],
  ],
})
